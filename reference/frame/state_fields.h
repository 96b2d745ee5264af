// The one description of each field of State. The wire format, the capabilities that a frame needs,
// the settings, the probe cases, the generated faults and the reducer all come from it.
#pragma once

#include <array>
#include <optional>

#include "reference/frame/capabilities.h"
#include "reference/frame/state.h"

namespace gnomon {

// A setting is written `name=value`, with one of that field's test values. Spaces part settings.
struct FieldDescriptor {
  const char* name = "";                   // On the wire and in frame files.
  std::optional<Capability> needs{};       // For any value but the default.
  const char* shown_by = "";               // Settings that a probe needs to show the field.
  std::array<const char*, 3> hidden_by{};  // Under any of these settings, no result depends on it.
};

// In place of a list of test values: those of a switch or a named enumeration, in their order.
inline constexpr struct EveryValue {
} kEveryValue;

// Calls visit(descriptor, test values, the field of each state...) for every field.
//
// Every combination of test values is a valid state in a probe's frame, whose buffers, textures and
// pixels they name. A new field goes at the end, and its first test value is its default, so that
// no stored case changes.
template <class Visitor, class... States>
constexpr void ForEachDescriptor(const Visitor& visit, States&... s) {
  constexpr const char* kNoDepth = "depth.test=false depth.compare=never";
  constexpr const char* kNoDepthFail = "depth.test=false depth.compare=always";
  constexpr const char* kNoStencil = "stencil.test=false";
  constexpr const char* kNoBackFace = "stencil.test=false stencil.two_sided=false cull=back";
  constexpr const char* kShaderDepth = "depth_output=0.5";
  constexpr const char* kShaderStencil = "stencil_output=128";
  constexpr const char* kNoTexture = "shader=flat shader=extrude shader=gouraud";
  constexpr const char* kVertexColor = "shader=gouraud shader=texture shader=two_textures";

  visit({.name = "cull"}, kEveryValue, s.cull...);
  visit({.name = "front_face", .shown_by = "cull=back"}, kEveryValue, s.front_face...);
  visit({.name = "depth.test"}, kEveryValue, s.depth.test...);
  visit({.name = "depth.compare", .hidden_by = {"depth.test=false"}}, kEveryValue,
        s.depth.compare...);
  visit({.name = "depth.write", .hidden_by = {kNoDepth, "depth.compare=equal"}}, kEveryValue,
        s.depth.write...);
  visit({.name = "depth.clamp", .needs = Capability::kDepthClamp}, kEveryValue, s.depth.clamp...);
  visit({.name = "depth.bias_constant",
         .needs = Capability::kDepthBias,
         .hidden_by = {kNoDepth, kShaderDepth}},
        std::array{0, -64}, s.depth.bias_constant...);
  visit({.name = "depth.bias_slope",
         .needs = Capability::kDepthBias,
         .shown_by = "depth.compare=less_equal",
         .hidden_by = {kNoDepth, kShaderDepth}},
        std::array{0.0F, 2.0F}, s.depth.bias_slope...);
  visit({.name = "depth.bounds_test",
         .needs = Capability::kDepthBounds,
         .shown_by = "depth.bounds_min=0.35"},
        kEveryValue, s.depth.bounds_test...);
  visit({.name = "depth.bounds_min",
         .shown_by = "depth.bounds_test=true",
         .hidden_by = {"depth.bounds_test=false"}},
        std::array{0.0F, 0.35F}, s.depth.bounds_min...);
  visit({.name = "depth.bounds_max",
         .shown_by = "depth.bounds_test=true",
         .hidden_by = {"depth.bounds_test=false"}},
        std::array{1.0F, 0.65F}, s.depth.bounds_max...);
  visit({.name = "depth.range_min", .hidden_by = {kNoDepth, kShaderDepth}},
        std::array{0.0F, 0.125F}, s.depth.range_min...);
  visit({.name = "depth.range_max", .hidden_by = {kNoDepth, kShaderDepth}},
        std::array{1.0F, 0.875F}, s.depth.range_max...);
  visit({.name = "stencil.test"}, kEveryValue, s.stencil.test...);
  visit({.name = "stencil.two_sided",
         .needs = Capability::kTwoSidedStencil,
         .hidden_by = {kNoStencil, "cull=back"}},
        kEveryValue, s.stencil.two_sided...);
  visit({.name = "stencil.front.compare", .hidden_by = {kNoStencil}}, kEveryValue,
        s.stencil.front.compare...);
  visit({.name = "stencil.front.on_stencil_fail",
         .hidden_by = {kNoStencil, "stencil.front.compare=always"}},
        kEveryValue, s.stencil.front.on_stencil_fail...);
  visit({.name = "stencil.front.on_depth_fail",
         .hidden_by = {kNoStencil, kNoDepthFail, "stencil.front.compare=never"}},
        kEveryValue, s.stencil.front.on_depth_fail...);
  visit({.name = "stencil.front.on_pass", .hidden_by = {kNoStencil, "stencil.front.compare=never"}},
        kEveryValue, s.stencil.front.on_pass...);
  visit({.name = "stencil.front.reference", .hidden_by = {kNoStencil, kShaderStencil}},
        std::array{0x95, 0x6a}, s.stencil.front.reference...);
  visit({.name = "stencil.front.read_mask",
         .hidden_by = {kNoStencil, "stencil.front.compare=always", "stencil.front.compare=never"}},
        std::array{0xff, 0x0f}, s.stencil.front.read_mask...);
  visit({.name = "stencil.front.write_mask", .hidden_by = {kNoStencil}}, std::array{0xff, 0xe7},
        s.stencil.front.write_mask...);
  visit({.name = "stencil.back.compare",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace}},
        kEveryValue, s.stencil.back.compare...);
  visit({.name = "stencil.back.on_stencil_fail",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace, "stencil.back.compare=always"}},
        kEveryValue, s.stencil.back.on_stencil_fail...);
  visit({.name = "stencil.back.on_depth_fail",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace, kNoDepthFail, "stencil.back.compare=never"}},
        kEveryValue, s.stencil.back.on_depth_fail...);
  visit({.name = "stencil.back.on_pass",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace, "stencil.back.compare=never"}},
        kEveryValue, s.stencil.back.on_pass...);
  visit({.name = "stencil.back.reference",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace, kShaderStencil}},
        std::array{0x95, 0x6a}, s.stencil.back.reference...);
  visit({.name = "stencil.back.read_mask",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace, "stencil.back.compare=always", "stencil.back.compare=never"}},
        std::array{0xff, 0x0f}, s.stencil.back.read_mask...);
  visit({.name = "stencil.back.write_mask",
         .shown_by = "stencil.two_sided=true",
         .hidden_by = {kNoBackFace}},
        std::array{0xff, 0xe7}, s.stencil.back.write_mask...);
  visit({.name = "viewport"},
        std::array{std::optional<Rect>(), std::optional(Rect{0, 16, 128, 64})}, s.viewport...);
  visit({.name = "scissor_test", .needs = Capability::kScissor}, kEveryValue, s.scissor_test...);
  visit({.name = "scissor", .shown_by = "scissor_test=true", .hidden_by = {"scissor_test=false"}},
        std::array{Rect{0, 19, 128, 61}, Rect{0, 16, 128, 59}}, s.scissor...);
  // An interpolated alpha never surely equals a reference, so other tests would only repeat.
  visit({.name = "alpha.compare"}, std::array{Compare::kAlways, Compare::kLess, Compare::kGreater},
        s.alpha.compare...);
  visit({.name = "alpha.reference",
         .shown_by = "alpha.compare=greater",
         .hidden_by = {"alpha.compare=always"}},
        std::array{0.2F, 0.6F}, s.alpha.reference...);
  visit({.name = "color_mask"}, std::array{0b1111, 0b0000, 0b0101}, s.color_mask...);
  visit({.name = "blend", .hidden_by = {"color_mask=none"}}, kEveryValue, s.blend...);
  visit({.name = "vertex_buffer"}, std::array{0, 1}, s.vertex_buffer...);
  visit(
      {.name = "index_buffer"},
      std::array{std::optional<BufferId>(), std::optional(BufferId{2}), std::optional(BufferId{3})},
      s.index_buffer...);
  visit({.name = "layout.stride"}, std::array{24, 26}, s.layout.stride...);
  visit({.name = "layout.position"}, std::array{0, 4}, s.layout.position...);
  visit({.name = "layout.position_size"}, std::array{4, 3}, s.layout.position_size...);
  visit({.name = "layout.color", .hidden_by = {"shader=flat shader=extrude"}}, std::array{8, 12},
        s.layout.color...);
  visit({.name = "layout.uv0", .hidden_by = {kNoTexture}}, std::array{16, 18}, s.layout.uv0...);
  visit({.name = "layout.uv1", .hidden_by = {kNoTexture, "shader=texture"}}, std::array{20, 22},
        s.layout.uv1...);
  visit({.name = "sampler0.texture", .hidden_by = {kNoTexture}}, std::array{0, 1},
        s.samplers[0].texture...);
  visit({.name = "sampler0.filter", .hidden_by = {kNoTexture}}, kEveryValue,
        s.samplers[0].filter...);
  visit({.name = "sampler0.wrap", .hidden_by = {kNoTexture}}, kEveryValue, s.samplers[0].wrap...);
  visit({.name = "sampler1.texture", .hidden_by = {kNoTexture, "shader=texture"}}, std::array{0, 1},
        s.samplers[1].texture...);
  visit({.name = "sampler1.filter", .hidden_by = {kNoTexture, "shader=texture"}}, kEveryValue,
        s.samplers[1].filter...);
  visit({.name = "sampler1.wrap", .hidden_by = {kNoTexture, "shader=texture"}}, kEveryValue,
        s.samplers[1].wrap...);
  visit({.name = "shader"}, kEveryValue, s.shader...);
  visit({.name = "matrix"},
        std::array{kIdentity, Float4x4{-0.5F, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
        s.matrix...);
  visit({.name = "color", .shown_by = "shader=flat", .hidden_by = {kVertexColor}},
        std::array{Float4{0.25F, 0.5F, 0.75F, 0.4F}, Float4{0.625F, 0.125F, 0.25F, 0.1F}},
        s.color...);
  visit({.name = "light",
         .shown_by = "shader=extrude",
         .hidden_by = {kVertexColor, "shader=flat layout.position_size=3"}},
        std::array{Float4{-1, 0, 0, 0}, Float4{1, 1, 0, 1}}, s.light...);

  visit({.name = "sample_mask", .needs = Capability::kSampleMask}, std::array{0xff, 0x06},
        s.sample_mask...);
  // A probe's alphas lie between 0 and 1, where coverage is free.
  visit({.name = "alpha_to_coverage", .needs = Capability::kAlphaToCoverage}, std::array{false},
        s.alpha_to_coverage...);
  visit({.name = "depth_output", .needs = Capability::kDepthOutput, .hidden_by = {kNoDepth}},
        std::array{std::optional<float>(), std::optional(0.5F)}, s.depth_output...);
  visit({.name = "stencil_output", .needs = Capability::kStencilOutput, .hidden_by = {kNoStencil}},
        std::array{std::optional<std::uint8_t>(), std::optional<std::uint8_t>(0x80)},
        s.stencil_output...);
  // A probe has no surface to fetch from.
  visit({.name = "fetch"}, std::array{std::optional<Fetch>()}, s.fetch...);
}

// Calls visit(name, the field of each state...) for every field.
template <class Visitor, class... States>
constexpr void ForEachField(const Visitor& visit, States&... states) {
  ForEachDescriptor([&](const FieldDescriptor& descriptor, const auto& /*test_values*/,
                        auto&... fields) { visit(descriptor.name, fields...); },
                    states...);
}

}  // namespace gnomon
