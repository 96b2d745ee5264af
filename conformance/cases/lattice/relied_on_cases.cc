// Three rules that no specification states in full, and that stencil shadows cannot do without.
#include "conformance/cases/lattice/case_list.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

void AddRule(CaseList& list, const std::string& name, const std::string& rule,
             CaseList::Script script) {
  list.Add("relied_on." + name, "Engines rely on this, though no specification states it: " + rule,
           [script = std::move(script)](FrameBuilder& b) {
             b.Add(kClearAll);
             script(b);
           });
}

void AddFloat32(CaseList& list) {
  AddRule(list, "float32.position", "vertices are transformed with float32's precision.",
          [](FrameBuilder& b) {
            // An eighth of a pixel beside this offset takes 19 bits.
            constexpr float kOffset = 1024;
            b.state.stencil = kCount;
            b.state.matrix[3] = -kOffset;
            Corners bars;
            for (int i = 0; i < 8; ++i) {
              for (Corner corner : QuadCorners({7 * i + 3, 8, 3, 48})) {
                corner.x += 32 * kOffset + (i % 2 == 0 ? 0.375F : 0.625F);
                bars.push_back(corner);
              }
            }
            b.Triangles(bars);
          });
  AddRule(list, "float32.depth", "depths 2^-19 apart stay apart.", [](FrameBuilder& b) {
    b.state.depth.test = true;
    for (int i = 0; i < 16; ++i) {
      const float z = 0.5F + static_cast<float>(i) * 0.0301F;
      b.state.stencil = kCountOutcome;
      b.Triangles(QuadCorners(Cell(b, i), z) + QuadCorners(Cell(b, i), z - 0x1p-19F) +
                  QuadCorners(Cell(b, i), z));
    }
  });
}

// Cells in perspective, with depths that no float holds exactly after the matrix.
Corners RoughCells(const FrameBuilder& b) {
  Random random(7);
  Corners corners;
  for (int i = 0; i < 16; ++i) {
    const std::array depths{random.Real(0.1F, 0.9F), random.Real(0.1F, 0.9F)};
    const std::array ws{random.Real(1, 9), random.Real(1, 9)};
    const Rect cell = Cell(b, i);
    for (Corner corner : QuadCorners({cell.x + 1, cell.y + 4, 14, 7})) {
      const auto right = static_cast<std::size_t>(corner.uv0[0]);
      corner.z = depths[right];
      corner.w = ws[right];
      corners.push_back(corner);
    }
  }
  return corners;
}

void AddInvariance(CaseList& list, const char* name, const char* change, void (*apply)(State&)) {
  AddRule(list, fmt::format("same_depth.{}", name),
          fmt::format("a triangle keeps its depth when {}.", change), [apply](FrameBuilder& b) {
            b.AddTexture(Texture::Filled(1, 1, {255, 128, 255, 255}));
            b.state.matrix[10] = 0.9137F;
            b.state.matrix[11] = 0.0411F;
            b.state.depth.test = true;
            b.state.color = Tint(2);
            const Draw cells = b.Store(RoughCells(b));
            b.Add(cells);
            b.state.depth.write = false;
            b.state.stencil = Stamp(0xff);
            apply(b.state);
            for (const Compare compare : {Compare::kEqual, Compare::kLessEqual, Compare::kLess}) {
              // A bit for each, since in a count a nearer depth would gain what it loses.
              b.state.stencil.front.write_mask = 1 << static_cast<int>(compare);
              b.state.depth.compare = compare;
              b.Add(cells);
            }
          });
}

void AddInvariances(CaseList& list) {
  AddInvariance(list, "stencil", "the stencil test is turned on", [](State& /*state*/) {});
  AddInvariance(list, "color_off", "colour writes are turned off",
                [](State& state) { state.color_mask = ColorMask::kNone; });
  AddInvariance(list, "blend", "blending is turned on",
                [](State& state) { state.blend = Blend::kAdd; });
  AddInvariance(list, "facing", "it becomes a back face", [](State& state) {
    state.front_face = Winding::kClockwise;
    state.cull = CullMode::kFront;
  });
  AddInvariance(list, "alpha_test", "the alpha test is turned on",
                [](State& state) { state.alpha = {Compare::kGreater, 0.125F}; });
  AddInvariance(list, "gouraud", "the shader gains vertex colours",
                [](State& state) { state.shader = Shader::kGouraud; });
  AddInvariance(list, "textures", "the shader gains textures",
                [](State& state) { state.shader = Shader::kTwoTextures; });
  AddInvariance(list, "extrude", "the shader gains extrusion",
                [](State& state) { state.shader = Shader::kExtrude; });
  AddInvariance(list, "scissor", "a scissor cuts it", [](State& state) {
    state.scissor_test = true;
    state.scissor = {5, 7, 50, 47};
  });
}

// A fan that fills the view, with each spoke ending outside it.
void AddClippedFan(CaseList& list, const char* name, const char* where, float distance, float w) {
  AddRule(
      list, fmt::format("no_cracks.{}", name),
      fmt::format("edges that run to {} leave no cracks when clipped.", where),
      [=](FrameBuilder& b) {
        Random random(11);
        std::vector<Float4> rim;
        for (const auto [x, y] :
             {std::array{1.0F, 0.0F}, {0.0F, 1.0F}, {-1.0F, 0.0F}, {0.0F, -1.0F}}) {
          for (int i = -8; i < 8; ++i) {
            const float along = (static_cast<float>(i) + random.Real(0, 0.5F)) / 8;
            rim.push_back({distance * (x - along * y), distance * (y + along * x), w / 2, w});
          }
        }
        std::vector<float> floats;
        for (std::size_t i = 0; i < rim.size(); ++i) {
          for (const Float4& corner : {Float4{0, 0, 0.5F, 1}, rim[i], rim[(i + 1) % rim.size()]}) {
            floats.insert(floats.end(), corner.begin(), corner.end());
          }
        }
        b.state.layout = {};
        b.state.stencil = kCount;
        b.Add(b.Store(floats));
      });
  list.last().tests_cracks = true;
}

}  // namespace

void AddReliedOnCases(CaseList& list) {
  AddFloat32(list);
  AddInvariances(list);
  AddClippedFan(list, "outside", "points outside the view", 37, 1);
  AddClippedFan(list, "infinity", "infinity", 1, 0);
  AddClippedFan(list, "behind", "points behind the eye", 3, -1);
}

}  // namespace gnomon
