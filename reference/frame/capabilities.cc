#include "reference/frame/capabilities.h"

#include <algorithm>
#include <variant>
#include <vector>

#include "reference/base/overloaded.h"
#include "reference/frame/shader_table.h"
#include "reference/frame/state_fields.h"

namespace gnomon {
namespace {

static_assert(std::ranges::all_of(ValuesOf<DepthFormat>(),
                                  [](DepthFormat format) {
                                    return FromName<Capability>(NameOf(format)).has_value();
                                  }),
              "each format needs a capability of its name");

void AddNeeds(const State& state, std::set<Capability>& needs) {
  static constexpr State kDefault;
  ForEachDescriptor(
      [&](const FieldDescriptor& field, const auto& /*test_values*/, const auto& value,
          const auto& by_default) {
        if (field.needs && value != by_default) needs.insert(*field.needs);
      },
      state, kDefault);
  const StencilFace& front = state.stencil.front;
  const StencilFace& back = state.stencil.back;
  if (state.stencil.two_sided &&
      (front.reference != back.reference || front.read_mask != back.read_mask ||
       front.write_mask != back.write_mask)) {
    needs.insert(Capability::kPerFaceStencilValues);
  }
}

bool UsesStencil(const Command& command) {
  if (const auto* set = std::get_if<SetState>(&command)) return set->state.stencil.test;
  if (const auto* clear = std::get_if<Clear>(&command)) return clear->stencil.has_value();
  const auto* capture = std::get_if<Capture>(&command);
  return capture != nullptr && capture->planes.stencil;
}

}  // namespace

DeviceProfile OracleProfile() {
  constexpr auto kAll = ValuesOf<Capability>();
  return {.capabilities = {kAll.begin(), kAll.end()}};
}

bool HasStencil(const DeviceProfile& profile) {
  return std::ranges::any_of(ValuesOf<DepthFormat>(), [&](DepthFormat format) {
    return InfoOf(format).stencil_bits > 0 && profile.capabilities.contains(CapabilityOf(format));
  });
}

std::set<Capability> RequiredCapabilities(const Frame& frame) {
  std::set<Capability> needs;
  if (frame.target.depth_format) needs.insert(CapabilityOf(*frame.target.depth_format));
  for (const Buffer& buffer : frame.buffers) {
    if (std::holds_alternative<std::vector<std::uint32_t>>(buffer.data)) {
      needs.insert(Capability::kIndex32);
    }
  }
  bool judged_without_depth = false;
  const Overloaded add_needs{
      [&](const SetState& set) { AddNeeds(set.state, needs); },
      [&](const Capture& capture) {
        judged_without_depth |= capture.planes.color || capture.planes.stencil;
        if (capture.direct) needs.insert(Capability::kStencilReadback);
      },
      [](const OneOf<Clear, Draw, UpdateBuffer, UpdateTexture, BreakPass, EndFrame, ResetDevice,
                     Marker> auto& /*every device has it*/) {}};
  for (const Command& command : frame.commands) std::visit(add_needs, command);
  if (!judged_without_depth) needs.insert(Capability::kDepthReadback);
  if (OracleOnlyShader(frame)) needs.insert(Capability::kTableShaders);
  return needs;
}

std::optional<std::string> WhyUnsupported(const Frame& frame, const DeviceProfile& profile) {
  if (frame.api && profile.api && frame.api != profile.api) {
    return "applies to " + std::string(NameOf(*frame.api)) + " only";
  }
  int size = std::max(frame.target.width, frame.target.height);
  for (const Texture& texture : frame.textures) {
    size = std::max({size, texture.width, texture.height});
  }
  if (size > profile.max_image_size) return "needs images of " + std::to_string(size) + " pixels";

  for (const Command& command : frame.commands) {
    const ShaderCall* call = ShaderCallOf(command);
    if (call != nullptr && BuiltInShaders().Find(call->name) == nullptr) {
      return "needs the shader \"" + call->name + "\", which is not built in";
    }
  }

  if (!HasStencil(profile) && std::ranges::any_of(frame.commands, UsesStencil)) {
    return "needs a stencil buffer";
  }

  std::string missing;
  for (const Capability capability : RequiredCapabilities(frame)) {
    if (profile.capabilities.contains(capability)) continue;
    missing += missing.empty() ? "needs " : ", ";
    missing += NameOf(capability);
  }
  if (missing.empty()) return std::nullopt;
  return missing;
}

}  // namespace gnomon
