#pragma once

#include "reference/frame/state.h"

namespace gnomon {

// Calls visit(name, field of each state...) for every field of State. The names are those of the
// wire format and of frame files, so a new field is added here and nowhere else to be carried.
template <class Visitor, class... States>
constexpr void ForEachField(const Visitor& visit, States&... states) {
  visit("cull", states.cull...);
  visit("front_face", states.front_face...);
  visit("depth.test", states.depth.test...);
  visit("depth.compare", states.depth.compare...);
  visit("depth.write", states.depth.write...);
  visit("depth.clamp", states.depth.clamp...);
  visit("depth.bias_constant", states.depth.bias_constant...);
  visit("depth.bias_slope", states.depth.bias_slope...);
  visit("depth.bounds_test", states.depth.bounds_test...);
  visit("depth.bounds_min", states.depth.bounds_min...);
  visit("depth.bounds_max", states.depth.bounds_max...);
  visit("depth.range_min", states.depth.range_min...);
  visit("depth.range_max", states.depth.range_max...);
  visit("stencil.test", states.stencil.test...);
  visit("stencil.two_sided", states.stencil.two_sided...);
  visit("stencil.front.compare", states.stencil.front.compare...);
  visit("stencil.front.on_stencil_fail", states.stencil.front.on_stencil_fail...);
  visit("stencil.front.on_depth_fail", states.stencil.front.on_depth_fail...);
  visit("stencil.front.on_pass", states.stencil.front.on_pass...);
  visit("stencil.front.reference", states.stencil.front.reference...);
  visit("stencil.front.read_mask", states.stencil.front.read_mask...);
  visit("stencil.front.write_mask", states.stencil.front.write_mask...);
  visit("stencil.back.compare", states.stencil.back.compare...);
  visit("stencil.back.on_stencil_fail", states.stencil.back.on_stencil_fail...);
  visit("stencil.back.on_depth_fail", states.stencil.back.on_depth_fail...);
  visit("stencil.back.on_pass", states.stencil.back.on_pass...);
  visit("stencil.back.reference", states.stencil.back.reference...);
  visit("stencil.back.read_mask", states.stencil.back.read_mask...);
  visit("stencil.back.write_mask", states.stencil.back.write_mask...);
  visit("viewport", states.viewport...);
  visit("scissor_test", states.scissor_test...);
  visit("scissor", states.scissor...);
  visit("alpha.compare", states.alpha.compare...);
  visit("alpha.reference", states.alpha.reference...);
  visit("color_mask", states.color_mask...);
  visit("blend", states.blend...);
  visit("vertex_buffer", states.vertex_buffer...);
  visit("index_buffer", states.index_buffer...);
  visit("layout.stride", states.layout.stride...);
  visit("layout.position", states.layout.position...);
  visit("layout.position_size", states.layout.position_size...);
  visit("layout.color", states.layout.color...);
  visit("layout.uv0", states.layout.uv0...);
  visit("layout.uv1", states.layout.uv1...);
  visit("sampler0.texture", states.samplers[0].texture...);
  visit("sampler0.filter", states.samplers[0].filter...);
  visit("sampler0.wrap", states.samplers[0].wrap...);
  visit("sampler1.texture", states.samplers[1].texture...);
  visit("sampler1.filter", states.samplers[1].filter...);
  visit("sampler1.wrap", states.samplers[1].wrap...);
  visit("shader", states.shader...);
  visit("matrix", states.matrix...);
  visit("color", states.color...);
  visit("light", states.light...);
}

}  // namespace gnomon
