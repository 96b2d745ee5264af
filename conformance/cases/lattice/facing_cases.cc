// Winding, culling, and which way up the image is.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

constexpr StencilState kByFace{
    true, true, {.on_pass = StencilOp::kIncrementWrap}, {.on_pass = StencilOp::kDecrementWrap}};

// An F: no flip or turn maps it onto itself.
Corners Letter() {
  return QuadCorners({6, 4, 6, 40}) + QuadCorners({12, 4, 20, 6}) + QuadCorners({12, 18, 12, 6});
}

void AddCulling(CaseList& list, CullMode cull, Winding front) {
  const auto draw = [=](const StencilState& stencil) {
    return [=](FrameBuilder& b) {
      b.Add(kClearAll);
      b.state.cull = cull;
      b.state.front_face = front;
      b.state.stencil = stencil;
      b.Triangles(BothWindings(Band(b, 0, 24)));
      b.state.color_mask = ColorMask::kNone;
      b.Triangles(BothWindings(Band(b, 1, 24)));
    };
  };
  list.Add(
      fmt::format("facing.cull_{}.{}", cull, front),
      fmt::format("Culling {} with {} fronts holds with colour writes on and off.", cull, front),
      draw(kCount));
  list.Add(fmt::format("facing.two_sided.cull_{}.{}", cull, front),
           fmt::format("Stencil faces follow {} fronts while culling {}.", front, cull),
           draw(kByFace));
}

void AddMirror(CaseList& list, const char* name, Float4 scale) {
  const auto draw = [=](CullMode cull, const StencilState& stencil) {
    return [=](FrameBuilder& b) {
      b.Add(kClearAll);
      b.state.cull = cull;
      b.state.stencil = stencil;
      for (std::size_t i = 0; i < 4; ++i) b.state.matrix[5 * i] = scale[i];
      b.Triangles(Letter() + QuadCorners({40, 30, 16, 8}, 0.5F, Winding::kClockwise));
    };
  };
  list.Add(fmt::format("facing.mirrored.{}", name),
           "Culling goes by the winding in the image, after a matrix that mirrors.",
           draw(CullMode::kBack, kCount));
  list.Add(fmt::format("facing.two_sided.mirrored.{}", name),
           "Stencil faces go by the winding in the image, after a matrix that mirrors.",
           draw(CullMode::kNone, kByFace));
}

void AddUpright(CaseList& list) {
  const auto add = [&](const char* name, const char* purpose, void (*prepare)(State&)) {
    list.Add(fmt::format("facing.upright.{}", name), purpose, {64, 128}, [=](FrameBuilder& b) {
      b.Add(kClearAll);
      b.state.depth = kWriteDepth;
      b.state.stencil = kCount;
      prepare(b.state);
      b.Triangles(Letter());
    });
  };
  add("image", "Clip y = 1 is the top row in all three planes.", [](State& /*state*/) {});
  add("viewport", "A viewport off the centre lies where it was asked for, and clips.",
      [](State& state) { state.viewport = Rect{9, 2, 32, 32}; });
  add("scissor", "A scissor off the centre lies where it was asked for.", [](State& state) {
    state.scissor_test = true;
    state.scissor = {7, 5, 14, 17};
  });
  add("scissor_and_viewport", "The scissor is measured from the target, not the viewport.",
      [](State& state) {
        state.viewport = Rect{9, 2, 32, 32};
        state.scissor_test = true;
        state.scissor = {3, 7, 18, 90};
      });
}

}  // namespace

void AddFacingCases(CaseList& list) {
  for (const CullMode cull : ValuesOf<CullMode>()) {
    for (const Winding front : ValuesOf<Winding>()) AddCulling(list, cull, front);
  }
  AddMirror(list, "x", {-1, 1, 1, 1});
  AddMirror(list, "y", {1, -1, 1, 1});
  AddMirror(list, "xy", {-1, -1, 1, 1});
  AddUpright(list);
  list.Add("facing.empty_scissor", "An empty scissor lets nothing through.", [](FrameBuilder& b) {
    b.state.stencil = kCount;
    b.state.scissor_test = true;
    for (const Rect& scissor : {Rect{}, Rect{8, 8, 0, 16}, Rect{33, 7, 1, 1}}) {
      b.state.scissor = scissor;
      b.Quad(b.bounds());
    }
  });
}

}  // namespace gnomon
