#include "drivers/vulkan/dynamic_state.h"

namespace gnomon::vulkan {
namespace {

// Records the calls for one change of state.
struct StateChange {
  void Vertices() const {
    const VkVertexInputBindingDescription2EXT binding{
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
        .stride = BytesIn(to.vertices.stride),
        .divisor = 1};
    std::vector<VkVertexInputAttributeDescription2EXT> attributes;
    for (const VkVertexInputAttributeDescription& each : to.vertices.Attributes()) {
      attributes.push_back({VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr,
                            each.location, each.binding, each.format, each.offset});
    }
    vk.CmdSetVertexInputEXT(commands, 1, &binding, CountOf(attributes), attributes.data());
  }

  void Faces() const {
    const auto set = [&](VkStencilFaceFlags faces, int face) {
      const VkStencilOpState ops = to.faces[face].Operations();
      vk.CmdSetStencilOpEXT(commands, faces, ops.failOp, ops.passOp, ops.depthFailOp,
                            ops.compareOp);
    };
    const bool front = !from || from->faces[0] != to.faces[0];
    const bool back = !from || from->faces[1] != to.faces[1];
    if (front && back && to.faces[0] == to.faces[1]) {
      set(VK_STENCIL_FRONT_AND_BACK, 0);
      return;
    }
    if (front) set(VK_STENCIL_FACE_FRONT_BIT, 0);
    if (back) set(VK_STENCIL_FACE_BACK_BIT, 1);
  }

  void Samples() const { vk.CmdSetRasterizationSamplesEXT(commands, SampleCount(to.samples)); }

  void SampleMask() const {
    vk.CmdSetSampleMaskEXT(commands, SampleCount(to.sample_mask.first), &to.sample_mask.second);
  }

  void WriteMask() const {
    const VkColorComponentFlags mask = ToVulkan(to.color_mask);
    vk.CmdSetColorWriteMaskEXT(commands, 0, 1, &mask);
  }

  void Blends() const {
    const VkBool32 on = Flag(to.blends);
    vk.CmdSetColorBlendEnableEXT(commands, 0, 1, &on);
  }

  void BlendEquation() const {
    const VkColorBlendEquationEXT equation = to.BlendEquation();
    vk.CmdSetColorBlendEquationEXT(commands, 0, 1, &equation);
  }

  template <class Value>
  void Set(void (StateChange::*how)() const, const Value& /*value*/) const {
    (this->*how)();
  }

  // For an entry point that takes just the value.
  template <class Pointer, class Value>
  void Set(Function<Pointer> DeviceFunctions::* call, const Value& value) const {
    if constexpr (std::is_same_v<Value, bool>) {
      (vk.*call)(commands, Flag(value));
    } else {
      (vk.*call)(commands, ToVulkan(value));
    }
  }

  const DeviceFunctions& vk;
  VkCommandBuffer commands;
  const std::optional<FixedState>& from;
  const FixedState& to;
};

// Calls visit(state, member, how to set it) for each that the device has.
template <class Visit>
void ForEachDynamicMember(const Extensions& has, const Visit& visit) {
  using Vk = DeviceFunctions;
  visit(VK_DYNAMIC_STATE_CULL_MODE, &FixedState::cull, &Vk::CmdSetCullModeEXT);
  visit(VK_DYNAMIC_STATE_FRONT_FACE, &FixedState::front_face, &Vk::CmdSetFrontFaceEXT);
  visit(VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, &FixedState::depth_test, &Vk::CmdSetDepthTestEnableEXT);
  visit(VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, &FixedState::depth_write,
        &Vk::CmdSetDepthWriteEnableEXT);
  visit(VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, &FixedState::depth_compare,
        &Vk::CmdSetDepthCompareOpEXT);
  visit(VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, &FixedState::depth_bounds,
        &Vk::CmdSetDepthBoundsTestEnableEXT);
  visit(VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, &FixedState::stencil_test,
        &Vk::CmdSetStencilTestEnableEXT);
  visit(VK_DYNAMIC_STATE_STENCIL_OP, &FixedState::faces, &StateChange::Faces);
  if (has.dynamic_state2) {
    visit(VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, &FixedState::depth_bias,
          &Vk::CmdSetDepthBiasEnableEXT);
  }
  if (has.dynamic_vertex_input) {
    visit(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, &FixedState::vertices, &StateChange::Vertices);
  }
  const VkPhysicalDeviceExtendedDynamicState3FeaturesEXT& third = has.dynamic_state3;
  const auto visit_if = [&](VkBool32 offered, auto... row) {
    if (offered == VK_TRUE) visit(row...);
  };
  visit_if(third.extendedDynamicState3DepthClampEnable, VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT,
           &FixedState::depth_clamp, &Vk::CmdSetDepthClampEnableEXT);
  visit_if(third.extendedDynamicState3RasterizationSamples,
           VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, &FixedState::samples, &StateChange::Samples);
  visit_if(third.extendedDynamicState3SampleMask, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
           &FixedState::sample_mask, &StateChange::SampleMask);
  visit_if(third.extendedDynamicState3AlphaToCoverageEnable,
           VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, &FixedState::alpha_to_coverage,
           &Vk::CmdSetAlphaToCoverageEnableEXT);
  visit_if(third.extendedDynamicState3ColorWriteMask, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
           &FixedState::color_mask, &StateChange::WriteMask);
  visit_if(third.extendedDynamicState3ColorBlendEnable, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
           &FixedState::blends, &StateChange::Blends);
  visit_if(third.extendedDynamicState3ColorBlendEquation, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
           &FixedState::blend, &StateChange::BlendEquation);
}

}  // namespace

std::vector<VkDynamicState> ExtendedDynamicStates(const Extensions& has) {
  std::vector<VkDynamicState> states;
  if (BindsStride(has)) states.push_back(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
  ForEachDynamicMember(
      has, [&](VkDynamicState state, auto /*member*/, auto /*how*/) { states.push_back(state); });
  return states;
}

FixedState WithoutDynamicState(FixedState state, const Extensions& has) {
  static constexpr FixedState kDefaults;
  if (BindsStride(has)) state.vertices.stride = 0;
  ForEachDynamicMember(has, [&](VkDynamicState /*state*/, auto member, auto /*how*/) {
    state.*member = kDefaults.*member;
  });
  return state;
}

void SetExtendedDynamicState(const LogicalDevice& device, VkCommandBuffer commands,
                             const std::optional<FixedState>& held, const FixedState& state) {
  const StateChange change{device.vk(), commands, held, state};
  ForEachDynamicMember(device.extensions(), [&](VkDynamicState /*state*/, auto member, auto how) {
    if (!held || (*held).*member != state.*member) change.Set(how, state.*member);
  });
}

}  // namespace gnomon::vulkan
