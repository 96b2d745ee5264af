// The depth test and what feeds it. The stencil records each fragment's outcome.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

void AddCountedDepth(CaseList& list, const std::string& name, std::string purpose,
                     CaseList::Script script) {
  list.Add("depth." + name, std::move(purpose), [script = std::move(script)](FrameBuilder& b) {
    b.Add(Clear{.color = Float4{}, .depth = 0.5F, .stencil = 0});
    b.state.stencil = kCountOutcome;
    b.state.color = Tint(1);
    script(b);
  });
}

// Nearer than what is stored, the very triangles that stored it, and farther.
void NearerSameFarther(FrameBuilder& b, const DepthState& depth) {
  const Corners same = Slope(Band(b, 1, 16), 0.25F, 0.28125F);
  b.state.depth = kWriteDepth;
  b.Triangles(same);
  b.state.depth = depth;
  b.state.color = Tint(2);
  b.Triangles(QuadCorners(Band(b, 0, 16), 0.125F) + same + QuadCorners(Band(b, 2, 16), 0.75F));
}

void AddDepthFunction(CaseList& list, Compare compare) {
  AddCountedDepth(
      list, fmt::format("func.{}", compare),
      fmt::format("The test {} meets a nearer, an equal and a farther fragment.", compare),
      [compare](FrameBuilder& b) {
        b.Add(Clear{.depth = 0.625F});
        NearerSameFarther(b, {.test = true, .compare = compare});
        RevealDepth(b);
      });
}

void AddDepthSwitches(CaseList& list) {
  const auto add = [&](const char* name, const char* purpose, DepthState depth) {
    AddCountedDepth(list, name, purpose, [depth](FrameBuilder& b) {
      NearerSameFarther(b, depth);
      RevealDepth(b);
    });
  };
  add("write_off", "With writes off, the test runs and depth stays.", kTestDepth);
  add("test_off", "With the test off, every fragment passes and none writes depth.", {});
  AddCountedDepth(list, "range", "The depth range maps z before the test and the write.",
                  [](FrameBuilder& b) {
                    int cell = 0;
                    for (const auto [least, greatest] :
                         {std::array{0.0F, 0.5F}, {0.5F, 1.0F}, {0.25F, 0.25F}}) {
                      b.state.depth = {.test = true, .range_min = least, .range_max = greatest};
                      for (const float z : {0.25F, 0.75F}) b.Quad(Cell(b, cell++), z);
                    }
                    RevealDepth(b);
                  });
  // Direct3D 9 does not say what an empty range does.
  for (const Api api : {Api::kOpenGl, Api::kVulkan, Api::kDirect3d11}) {
    AddCountedDepth(
        list, fmt::format("range.empty.{}", api),
        "An empty depth range gives every fragment its one depth.", [api](FrameBuilder& b) {
          b.frame().api = api;
          b.Add(Clear{.depth = 0.2502F});
          b.state.depth = {.test = true, .write = false, .range_min = 0.25F, .range_max = 0.25F};
          b.Quad(Cell(b, 5), 0.875F);
        });
  }
  for (const Compare compare : {Compare::kLess, Compare::kGreater}) {
    list.Add(fmt::format("depth.hidden_blocks.{}", compare),
             fmt::format("Whole blocks that fail the test {} still run the depth-fail operation.",
                         compare),
             {256, 256}, [compare](FrameBuilder& b) {
               const bool less = compare == Compare::kLess;
               b.Add(Clear{.depth = less ? 1 : 0, .stencil = 0});
               b.state.depth = {.test = true, .compare = compare};
               b.Quad({0, 0, 197, 171}, less ? 0.25F : 0.75F);
               b.state.depth.write = false;
               b.state.color_mask = ColorMask::kNone;
               b.state.stencil = {true, false, {.on_depth_fail = StencilOp::kIncrementWrap}};
               b.Quad(b.bounds());
               b.Quad({64, 64, 64, 64});
             });
  }
}

void AddFormat(CaseList& list, DepthFormat format) {
  const auto add = [&](const char* name, const char* purpose, const CaseList::Script& script) {
    AddCountedDepth(list, fmt::format("{}.{}", format, name), purpose, [=](FrameBuilder& b) {
      b.frame().target.depth_format = format;
      script(b);
    });
  };
  add("ties", "The format keeps a triangle equal to itself, beside its stencil.",
      [](FrameBuilder& b) {
        NearerSameFarther(b, {.test = true, .compare = Compare::kLessEqual});
      });
  add("reversed", "Reversed depth: cleared to 0, and the greater depth wins.", [](FrameBuilder& b) {
    b.Add(Clear{.depth = 0});
    b.state.depth = {.test = true, .compare = Compare::kGreater};
    b.Triangles(Slope(Band(b, 0, 48), 0.125F, 0.875F) + Slope({0, 16, 64, 48}, 0.875F, 0.125F));
  });
  add("bounds", "The bounds test reads stored depth in this format.", [](FrameBuilder& b) {
    LayPatches(b);
    b.state.depth = {.bounds_test = true, .bounds_min = 0.375F, .bounds_max = 0.8125F};
    b.Quad(b.bounds());
  });
  add("bias", "On OpenGL and Vulkan, one step of bias parts a triangle from itself in this format.",
      [](FrameBuilder& b) {
        NearerSameFarther(b, {.test = true, .write = false, .bias_constant = -1});
      });
}

void AddClamp(CaseList& list) {
  const auto add = [&](const char* name, const char* purpose, DepthState depth, float left,
                       float right) {
    depth.test = depth.clamp = true;
    AddCountedDepth(list, fmt::format("clamp.{}", name), purpose, [=](FrameBuilder& b) {
      b.state.depth = depth;
      b.Triangles(Slope(Band(b, 0, 16), left, right) + QuadCorners(Band(b, 1, 16), left) +
                  QuadCorners(Band(b, 2, 16), right));
    });
  };
  add("near", "Clamped, what lies before the near plane is drawn at depth 0.", {}, -1.25F, 0.75F);
  add("far", "Clamped, what lies beyond the far plane is drawn at depth 1.",
      {.compare = Compare::kGreater}, 0.25F, 2.25F);
  AddCountedDepth(list, "clamp.across_shaders", "Depth clamp stays on when the shader changes.",
                  [](FrameBuilder& b) {
                    b.state.depth = {.test = true, .compare = Compare::kGreater, .clamp = true};
                    for (int band = 0;
                         const Shader shader : {Shader::kFlat, Shader::kGouraud, Shader::kFlat}) {
                      b.state.shader = shader;
                      b.Quad(Band(b, band++, 16), 1.5F);
                    }
                  });
  AddCountedDepth(
      list, "clamp.to_range", "Depth is clamped to a narrowed range, not to 0 and 1.",
      [](FrameBuilder& b) {
        b.Add(Clear{.depth = 0.875F, .rect = Band(b, 0, 32)});
        b.Add(Clear{.depth = 0.125F, .rect = Band(b, 1, 32)});
        b.state.depth = {.test = true, .clamp = true, .range_min = 0.25F, .range_max = 0.75F};
        b.Triangles(QuadCorners(Band(b, 0, 24), 1.5F) + QuadCorners({0, 40, 64, 24}, -0.5F));
      });
}

void AddBias(CaseList& list) {
  for (const int sign : {-1, 1}) {
    const char* way = sign < 0 ? "nearer" : "farther";
    const Compare compare = sign < 0 ? Compare::kLess : Compare::kGreater;
    AddCountedDepth(
        list, fmt::format("bias.constant.{}", way),
        fmt::format("A few steps of constant bias move a triangle {} than itself.", way),
        [=](FrameBuilder& b) { NearerSameFarther(b, {true, compare, false, false, 4 * sign}); });
    AddCountedDepth(
        list, fmt::format("bias.slope.{}", way),
        fmt::format("Slope bias moves a steep surface {} by its change per pixel.", way),
        [=](FrameBuilder& b) {
          b.state.depth = {true, compare, true, false, 0, 8.0F * static_cast<float>(sign)};
          Corners steep_in_y = Slope({0, 32, 64, 32}, 0.25F, 0.25F);
          for (Corner& corner : steep_in_y) corner.z += (corner.y - 32) / 64;
          b.Triangles(Slope(Band(b, 0, 16), 0.25F, 0.75F) + steep_in_y);
        });
  }
  AddCountedDepth(
      list, "bias.slope.level", "Slope bias leaves a level surface where it is.",
      [](FrameBuilder& b) {
        b.state.depth = {.test = true, .bias_slope = 16};
        b.Triangles(QuadCorners(Band(b, 0, 32), 0.49F) + QuadCorners(Band(b, 1, 32), 0.51F));
      });
  AddCountedDepth(
      list, "bias.constant.size", "A step of constant bias is small.", [](FrameBuilder& b) {
        b.state.depth = {.test = true, .bias_constant = 100};
        b.Triangles(QuadCorners(Band(b, 0, 32), 0.498F) + QuadCorners(Band(b, 1, 32), 0.502F));
      });
  AddCountedDepth(list, "bias.constant.float_size",
                  "A triangle whose float depth reaches 1 has a bias step of 2^-23.",
                  [](FrameBuilder& b) {
                    b.frame().target.depth_format = DepthFormat::kD32FS8;
                    b.Add(Clear{.depth = 1 - 1.5F * 0x1p-7F});
                    b.state.depth = {.test = true, .bias_constant = -(1 << 16)};
                    b.Triangles(Slope(Band(b, 1, 16), 1 - 0x1p-9F, 1));
                  });
}

void AddBounds(CaseList& list) {
  for (const bool test : {false, true}) {
    AddCountedDepth(
        list, test ? "bounds.depth_test_on" : "bounds.depth_test_off",
        "The bounds test drops fragments by the stored depth, before any stencil operation.",
        [test](FrameBuilder& b) {
          LayPatches(b);
          b.state.depth = {
              .test = test, .bounds_test = true, .bounds_min = 0.375F, .bounds_max = 0.8125F};
          b.Triangles(QuadCorners(Band(b, 0, 24), 0.125F) + QuadCorners({0, 24, 64, 40}, 0.625F));
        });
  }
  AddCountedDepth(list, "bounds.initial", "Bounds that were never set are 0 and 1.",
                  [](FrameBuilder& b) {
                    b.state.depth.bounds_test = true;
                    b.Quad(Band(b, 1, 16));
                  });
  AddCountedDepth(list, "bounds.inclusive", "Depths 0 and 1 are inside bounds that end there.",
                  [](FrameBuilder& b) {
                    b.Add(Clear{.depth = 0, .rect = Rect{0, 0, 16, 64}});
                    b.Add(Clear{.depth = 1, .rect = Rect{48, 0, 16, 64}});
                    b.state.depth = {.bounds_test = true, .bounds_max = 0.25F};
                    b.Quad(Band(b, 0, 32));
                    b.state.depth = {.bounds_test = true, .bounds_min = 0.75F};
                    b.Quad(Band(b, 1, 32));
                  });
}

}  // namespace

void AddDepthCases(CaseList& list) {
  for (const Compare compare : ValuesOf<Compare>()) AddDepthFunction(list, compare);
  for (const DepthFormat format : kUsualFormats) AddFormat(list, format);
  AddDepthSwitches(list);
  AddClamp(list);
  AddBias(list);
  AddBounds(list);
}

}  // namespace gnomon
