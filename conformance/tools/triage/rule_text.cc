#include "conformance/tools/triage/rule_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "reference/frame/playback.h"

namespace gnomon {
namespace {

enum class Specification : std::uint8_t { kOpenGl, kOpenGlEs, kVulkan, kDirect3d11, kNone };
constexpr auto kSpecificationNames =
    Names("OpenGL 4.6", "OpenGL ES 3.2", "Vulkan 1.4", "Direct3D 11.3");

struct SpecRule {
  std::string_view says;
  std::array<std::string_view, 4> sections;  // For each Specification; empty where it has none.
};

// clang-format off
constexpr SpecRule kCoverageRule{
    "a triangle covers the samples inside it; one on a shared edge goes to just one triangle",
    {"§14.6.1", "§13.7.1", "Basic Polygon Rasterization", "§3.4.2"}};
constexpr SpecRule kInterpolationRule{"a fragment's depth is interpolated from the corners'",
    {"§14.6.1", "§13.7.1", "Basic Polygon Rasterization", "§15.16.2"}};
constexpr SpecRule kSamplesRule{"each sample has its own coverage, depth and stencil",
    {"§14.6.6", "§13.7.3", "Multisampling", "§3.5"}};
constexpr SpecRule kFacingRule{"a triangle's winding in the window decides its facing and culling",
    {"§14.6.1", "§13.7.1", "Basic Polygon Rasterization", "§15.11"}};
constexpr SpecRule kClippingRule{"just the part of a triangle inside the clip volume is drawn",
    {"§13.7", "§12.5", "Primitive Clipping", "§15.4"}};
constexpr SpecRule kViewportRule{"the viewport and the depth range map a vertex to the window",
    {"§13.8.1", "§12.6.1", "Controlling the Viewport", "§15.6"}};
constexpr SpecRule kScissorRule{"the scissor keeps or drops whole pixels",
    {"§14.9.2", "§13.8.2", "Scissor Test", "§15.7"}};
constexpr SpecRule kSampleMaskRule{"a sample is dropped if its bit of the sample mask is 0",
    {"§14.9.3", "§13.8.3", "Sample Mask Test", "§17.17"}};
constexpr SpecRule kAlphaCoverageRule{"an alpha of 0 covers no sample, and one of 1 covers all",
    {"§17.3.1", "§15.1.1", "Multisample Coverage", "§17.18"}};
constexpr SpecRule kShaderDiscardRule{"a fragment that is discarded for its alpha writes nothing",
    {"", "", "Shader Termination and Demotion", ""}};
constexpr SpecRule kBoundsRule{
    "a fragment is dropped just if the stored depth is outside the bounds, at first 0 and 1",
    {"EXT_depth_bounds_test", "", "Depth Bounds Test", ""}};
constexpr SpecRule kClampRule{"with depth clamp, a fragment's depth is clamped to the depth range",
    {"§17.3.4", "EXT_depth_clamp", "Depth Clamping and Range Adjustment", "§17.10"}};
constexpr SpecRule kBiasRule{"a bias is slope times factor, plus the format's least step times units",
    {"§14.6.5", "§13.7.2", "Depth Bias Computation", "§15.10"}};
constexpr SpecRule kDepthOutputRule{"a depth that the shader writes replaces the fragment's",
    {"§15.2.3", "§14.2.3", "Depth Replacement", "§16.9.2"}};
constexpr SpecRule kStencilOutputRule{"a stencil value that the shader writes is the reference",
    {"ARB_shader_stencil_export", "", "Stencil Reference Replacement", ""}};
constexpr SpecRule kFetchRule{"a fetch gives the stored value, and a depth comes as (d, 0, 0, 1)",
    {"§11.1.3.5", "§11.1.3.5", "Component Substitution", ""}};
constexpr SpecRule kStencilRule{"the stencil and depth tests choose the operation on the stencil",
    {"§17.3.3", "§15.1.2", "Stencil Test", "§17.12"}};
constexpr SpecRule kDepthRule{"only a fragment that passes the depth test writes depth or colour",
    {"§17.3.4", "§15.1.3", "Depth Test", "§17.11"}};
constexpr SpecRule kBlendRule{"the blend factors combine the fragment's colour with the stored one",
    {"§17.3.6", "§15.1.5", "Blending", "§17.1"}};
constexpr SpecRule kWriteMaskRule{"only what the write masks allow is written",
    {"§17.4.2", "§15.2.2", "", ""}};
constexpr SpecRule kReadOnlyRule{"a read-only attachment is not written", {"", "", "", "§17.13"}};
constexpr SpecRule kClearRule{"a clear stores its values in the pixels and bits that it covers",
    {"§17.4.3", "§15.2.3", "Clear Commands", "§5.2.3.1"}};
constexpr SpecRule kLoadRule{"a pass starts by keeping or clearing each attachment, as it is told",
    {"§17.4.3", "§15.2.3", "Render Pass Load Operations", ""}};
constexpr SpecRule kStoreRule{"what a pass stores is kept",
    {"", "", "Render Pass Store Operations", ""}};
constexpr SpecRule kPassResolveRule{"a pass resolves the samples of its area, and no others",
    {"§18.3.1", "§16.2.1", "Render Pass Multisample Resolve Operations", "§5.6.6"}};
constexpr SpecRule kResolveRule{"a resolve gives each pixel a value from its own samples",
    {"§18.3.1", "§16.2.1", "", "§5.6.6"}};
constexpr SpecRule kCopyRule{"a copy moves the named texels unchanged, and no others",
    {"§18.3.2", "§16.2.2", "Copying Data Between Images", "§5.6.2"}};
constexpr SpecRule kBlitRule{"a blit gives each pixel the nearest texel of the named planes",
    {"§18.3.1", "§16.2.1", "Image Copies With Scaling", ""}};
constexpr SpecRule kUploadRule{"an upload replaces the named texels, and no others",
    {"§8.6", "§8.6", "Copying Data Between Buffers and Images", "§5.6.8"}};
constexpr SpecRule kInvalidateRule{"a discard leaves all but the named planes as they were",
    {"§17.4.4", "§15.2.4", "", ""}};
constexpr SpecRule kReadbackRule{"reading back gives the stored values",
    {"§18.2", "§16.1", "Copying Data Between Buffers and Images", ""}};
// clang-format on

using SpecRules = std::vector<const SpecRule*>;

// The one stage that stops the fragment before the stencil test, if any does.
const SpecRule* RuleThatDrops(const TracedFragment& fragment, const State& state) {
  switch (fragment.fate) {
    case Fate::kCulled: return &kFacingRule;
    case Fate::kScissored: return fragment.masked ? &kSampleMaskRule : &kScissorRule;
    case Fate::kOutOfBounds: return &kBoundsRule;
    case Fate::kAlphaFail:
      return state.alpha_to_coverage ? &kAlphaCoverageRule : &kShaderDiscardRule;
    case Fate::kStencilFail:
    case Fate::kDepthFail:
    case Fate::kPass: break;
  }
  return nullptr;
}

bool LeavesClipVolume(const Playback& playback, const Draw& draw) {
  const State& state = playback.state();
  const VertexFetch fetch(playback, draw);
  for (std::uint32_t corner = 0; corner < draw.count; ++corner) {
    const Float4 position = fetch.Position(fetch.VertexAt(corner));
    Float4 clip{};
    for (int i = 0; i < 16; ++i) clip[i / 4] += state.matrix[i] * position[i % 4];
    const auto [x, y, z, w] = clip;
    if (w <= 0 || std::max(std::abs(x), std::abs(y)) > w) return true;
    if (!state.depth.clamp && (z < 0 || z > w)) return true;
  }
  return false;
}

// `fragment` is null if the draw should not reach the pixel.
SpecRules RulesOfDraw(const Playback& playback, const Draw& draw, const TracedFragment* fragment,
                      Plane plane) {
  const State state = EffectiveState(playback.state(), playback.binding());
  if (const SpecRule* drops = fragment ? RuleThatDrops(*fragment, state) : nullptr) return {drops};
  const DepthState& depth = state.depth;
  const bool reaches = fragment != nullptr;
  const bool tests_depth = reaches && depth.test;
  const bool multisampled = playback.bound().samples > 1;
  const std::initializer_list<std::pair<bool, const SpecRule*>> stages{
      {playback.binding().read_only.Has(plane), &kReadOnlyRule},
      {state.scissor_test, &kScissorRule},
      {reaches && depth.bounds_test, &kBoundsRule},
      {tests_depth && depth.clamp, &kClampRule},
      {tests_depth && (depth.bias_constant != 0 || depth.bias_slope != 0), &kBiasRule},
      {reaches && state.fetch, &kFetchRule},
      {tests_depth && OutputsDepth(state), &kDepthOutputRule},
      {reaches && OutputsStencil(state), &kStencilOutputRule},
      {reaches && multisampled && state.alpha_to_coverage, &kAlphaCoverageRule},
      {reaches && multisampled && state.sample_mask != 0xff, &kSampleMaskRule},
      {reaches && plane == Plane::kColor && state.blend != Blend::kOff, &kBlendRule},
      {reaches && plane == Plane::kColor && state.color_mask != ColorMask::kAll, &kWriteMaskRule},
      {reaches && (state.cull != CullMode::kNone || state.stencil.two_sided), &kFacingRule},
      {state.viewport || depth.range_min != 0 || depth.range_max != 1, &kViewportRule},
      {LeavesClipVolume(playback, draw), &kClippingRule},
      {multisampled, &kSamplesRule},
      {tests_depth && plane == Plane::kDepth && !OutputsDepth(state), &kInterpolationRule},
      {reaches && state.stencil.test, &kStencilRule},
      {tests_depth && plane != Plane::kStencil, &kDepthRule},
      {true, &kCoverageRule}};
  SpecRules rules;
  for (const auto& [acts, rule] : stages) {
    if (acts) rules.push_back(rule);
  }
  return rules;
}

SpecRules RulesOfCulprit(const Frame& frame, const Explanation& explanation) {
  const Culprit& culprit = *explanation.culprit;
  if (culprit.wrong_at_start) return {&kClearRule, &kReadbackRule};
  Playback playback(frame);
  for (const Command& earlier : std::span(frame.commands).first(culprit.command)) {
    playback.Apply(earlier);
  }
  // Of several fragments at the pixel, the one that gets furthest involves most stages.
  const TracedFragment* fragment = nullptr;
  for (const PixelEvent& event : explanation.history) {
    if (event.command != culprit.command || !event.fragment) continue;
    if (culprit.triangle && culprit.triangle != event.fragment->triangle) continue;
    if (fragment == nullptr || event.fragment->fate > fragment->fate) fragment = &*event.fragment;
  }
  const auto of_end = [&](const EndPass& /*end*/) -> SpecRules {
    const BeginPass& pass = playback.pass();
    const std::optional<Attachment>& attached = pass[*culprit.plane];
    if (pass.implicit_samples > 1 || (attached && attached->resolve)) return {&kPassResolveRule};
    return {&kStoreRule};
  };
  return std::visit(
      Overloaded{
          [&](const Draw& draw) { return RulesOfDraw(playback, draw, fragment, *culprit.plane); },
          [](const OneOf<Clear, ResetDevice> auto& /*clears*/) { return SpecRules{&kClearRule}; },
          [](const BeginPass& /*pass*/) { return SpecRules{&kLoadRule}; }, of_end,
          [](const CopySurface& copy) {
            if (copy.call == CopyCall::kCopy) return SpecRules{&kCopyRule};
            return SpecRules{copy.call == CopyCall::kBlit ? &kBlitRule : &kResolveRule};
          },
          [](const UpdateSurface& /*update*/) { return SpecRules{&kUploadRule}; },
          [](const DiscardSurface& /*discard*/) { return SpecRules{&kInvalidateRule}; },
          [](const Capture& /*capture*/) { return SpecRules{&kReadbackRule}; },
          [](const OneOf<SetState, UpdateBuffer, UpdateTexture, BreakPass, EndFrame,
                         Marker> auto& /*should change no pixel*/) { return SpecRules{}; }},
      frame.commands[culprit.command]);
}

Specification SpecificationOf(const DeviceInfo& device) {
  const std::optional<Api> api = device.profile.api;
  if (api == Api::kVulkan) return Specification::kVulkan;
  if (api == Api::kDirect3d11) return Specification::kDirect3d11;
  if (api != Api::kOpenGl) return Specification::kNone;
  return device.driver_version.starts_with("OpenGL ES") ? Specification::kOpenGlEs
                                                        : Specification::kOpenGl;
}

}  // namespace

std::string RulesText(const Frame& frame, const Explanation& explanation,
                      const DeviceInfo& device) {
  if (!explanation.culprit || !explanation.culprit->plane) return "";
  const SpecRules rules = RulesOfCulprit(frame, explanation);
  if (rules.empty()) return "";
  const Specification specification = SpecificationOf(device);
  const bool cites = specification != Specification::kNone;
  const auto index = static_cast<std::size_t>(specification);
  std::string text = fmt::format("{:13}the permitted value follows from{}{}\n",
                                 rules.size() == 1 ? "Rule:" : "Rules:", cites ? " " : "",
                                 cites ? kSpecificationNames[index] : "");
  for (const SpecRule* rule : rules) {
    const std::string_view section = cites ? rule->sections[index] : "";
    text += fmt::format("{:13}- {}{}{}\n", "", section, section.empty() ? "" : ": ", rule->says);
  }
  return text;
}

}  // namespace gnomon
