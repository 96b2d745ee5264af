#include "reference/frame/capabilities.h"

#include <algorithm>
#include <variant>
#include <vector>

#include "reference/frame/shader_table.h"

namespace gnomon {
namespace {

void AddNeeds(const State& state, std::set<Capability>& needs) {
  const StencilFace& front = state.stencil.front;
  const StencilFace& back = state.stencil.back;
  if (state.stencil.two_sided) {
    needs.insert(Capability::kTwoSidedStencil);
    if (front.reference != back.reference || front.read_mask != back.read_mask ||
        front.write_mask != back.write_mask) {
      needs.insert(Capability::kPerFaceStencilValues);
    }
  }
  if (state.scissor_test) needs.insert(Capability::kScissor);
  if (state.depth.clamp) needs.insert(Capability::kDepthClamp);
  if (state.depth.bounds_test) needs.insert(Capability::kDepthBounds);
  if (state.depth.bias_constant != 0 || state.depth.bias_slope != 0) {
    needs.insert(Capability::kDepthBias);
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

std::set<Capability> RequiredCapabilities(const Frame& frame) {
  std::set<Capability> needs;
  if (frame.target.depth_format == DepthFormat::kD24S8) needs.insert(Capability::kD24S8);
  if (frame.target.depth_format == DepthFormat::kD32FS8) needs.insert(Capability::kD32FS8);
  for (const Buffer& buffer : frame.buffers) {
    if (std::holds_alternative<std::vector<std::uint32_t>>(buffer.data)) {
      needs.insert(Capability::kIndex32);
    }
  }
  bool judged_without_depth = false;
  for (const Command& command : frame.commands) {
    if (const auto* set = std::get_if<SetState>(&command)) AddNeeds(set->state, needs);
    if (const auto* capture = std::get_if<Capture>(&command)) {
      judged_without_depth |= capture->planes.color || capture->planes.stencil;
      if (capture->direct) needs.insert(Capability::kStencilReadback);
    }
  }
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
