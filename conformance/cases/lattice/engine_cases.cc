// Whole frames as engines draw them, with volumes reduced to a near face and a far one.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

using enum StencilOp;

struct Recipe {
  bool z_fail = true;
  bool two_sided = false;
  bool saturating = false;
  std::uint8_t start = 0;
  bool scissored = false;  // Each light clears and draws only its own rectangle.
  int nesting = 2;
  int frames = 1;
  std::optional<Command> interruption{};  // Between counting and lighting.
};

// Four steps from near to far, so that a volume lies before some, around others and behind the
// rest.
Corners Stairs() {
  Corners corners;
  for (int i = 0; i < 4; ++i) {
    corners = corners + QuadCorners({0, 14 * i, 64, 14}, 0.125F + 0.25F * static_cast<float>(i));
  }
  return corners;
}

// Far faces come first, so that a count that wraps passes through its limit.
Corners Volumes(int light, int nesting) {
  Corners near;
  Corners far;
  for (int i = 0; i < nesting; ++i) {
    const Rect rect{3 + 11 * light + i % 9, 2 + i % 5, 21, 57};
    near = std::move(near) + QuadCorners(rect, 0.25F);
    far = std::move(far) + QuadCorners(rect, i % 3 == 0 ? 0.5F : 0.75F, Winding::kClockwise);
  }
  return far + near;
}

void Count(FrameBuilder& b, const Recipe& recipe, const Corners& volumes) {
  const auto face = [&](bool front) {
    const StencilOp up = recipe.saturating ? kIncrementSaturate : kIncrementWrap;
    const StencilOp down = recipe.saturating ? kDecrementSaturate : kDecrementWrap;
    if (recipe.z_fail) return StencilFace{.on_depth_fail = front ? down : up};
    return StencilFace{.on_pass = front ? up : down};
  };
  b.state.depth = kTestDepth;
  b.state.color_mask = ColorMask::kNone;
  const Draw draw = b.Store(volumes);
  if (recipe.two_sided) {
    b.state.stencil = {true, true, face(true), face(false)};
    b.Add(draw);
    return;
  }
  // The faces that increment go first, or a saturating count would stick at 0.
  for (const bool front : {!recipe.z_fail, recipe.z_fail}) {
    b.state.cull = front ? CullMode::kBack : CullMode::kFront;
    b.state.stencil = {true, false, face(front)};
    b.Add(draw);
  }
  b.state.cull = CullMode::kNone;
}

void DrawFrame(FrameBuilder& b, const Recipe& recipe, int first_light) {
  const Draw stairs = b.Store(Stairs());
  b.state = {.depth = {.test = true}, .layout = kBuilderLayout, .color = {0.1F, 0.1F, 0.1F, 1}};
  b.Add(kClearAll);
  b.Add(stairs);
  for (int light = 0; light < 3; ++light) {
    const int place = (first_light + light) % 4;
    const Rect reach{1 + 10 * place, 3 + light, 32, 50};
    b.state.scissor_test = recipe.scissored;
    if (recipe.scissored) b.state.scissor = reach;
    b.Add(Clear{.stencil = recipe.start,
                .rect = recipe.scissored ? std::optional(reach) : std::nullopt});
    Count(b, recipe, Volumes(place, recipe.nesting));
    if (recipe.interruption) b.Add(*recipe.interruption);

    b.state.depth.compare = Compare::kEqual;
    b.state.stencil = {true, false, {.compare = Compare::kEqual, .reference = recipe.start}};
    b.state.color_mask = ColorMask::kAll;
    b.state.blend = Blend::kAdd;
    b.state.color = {};
    b.state.color[light] = 0.75F;
    b.Add(stairs);
  }
}

void AddRecipe(CaseList& list, const std::string& name, std::string purpose, const Recipe& recipe) {
  list.Add("engine." + name, std::move(purpose), [recipe](FrameBuilder& b) {
    for (int frame = 0; frame < recipe.frames; ++frame) {
      if (frame > 0) b.Add(EndFrame{});
      DrawFrame(b, recipe, frame);
    }
  });
}

void AddMethod(CaseList& list, bool z_fail, bool two_sided) {
  const std::string method =
      fmt::format("{}{}", z_fail ? "z-fail" : "z-pass", two_sided ? "" : "-culled");
  const auto add = [&](const char* name, const char* purpose, Recipe recipe) {
    recipe.z_fail = z_fail;
    recipe.two_sided = two_sided;
    AddRecipe(list, fmt::format("{}.{}", name, method), purpose, recipe);
  };
  add("three_lights", "Three lights share one depth pass, each with its own stencil clear.", {});
  add("from_128", "Counts start at 128 and use saturating operations.",
      {.saturating = true, .start = 128, .nesting = 20});
  add("nested_200", "Volumes nest 200 deep.", {.nesting = 200});
  if (two_sided)
    add("scissored", "Each light clears and counts only in its scissor.", {.scissored = true});
}

void AddResets(CaseList& list) {
  list.Add("engine.reset.state", "After a device reset, state and static buffers are as before.",
           [](FrameBuilder& b) {
             b.state.depth.test = true;
             b.state.stencil = kCountOutcome;
             b.state.cull = CullMode::kBack;
             b.state.color = Tint(4);
             const Draw stairs = b.Store(Stairs() + Reversed(Stairs()));
             b.Add(stairs);
             b.Add(ResetDevice{});
             b.Add(Clear{.depth = 0.5F});
             b.Add(stairs);
           });
}

}  // namespace

void AddEngineCases(CaseList& list) {
  for (const bool z_fail : {false, true}) {
    for (const bool two_sided : {false, true}) AddMethod(list, z_fail, two_sided);
  }
  AddRecipe(list, "from_0_saturating", "Saturating counts start at 0, with increments first.",
            {.saturating = true});
  AddRecipe(list, "from_255", "Wrapping counts start at 255.", {.start = 255});
  AddRecipe(list, "two_frames", "A second frame shows nothing of the first.", {.frames = 2});
  AddRecipe(list, "interrupted.pass_break", "Counts and depth survive a switch of target.",
            {.interruption = BreakPass{}});
  AddRecipe(list, "interrupted.end_frame", "Counts and depth survive a wait for the device.",
            {.interruption = EndFrame{}});
  AddResets(list);
}

}  // namespace gnomon
