// Clipping and coverage. Edges that a clipper moves keep clear of every pixel's centre.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

void AddCounted(CaseList& list, const std::string& name, std::string purpose,
                CaseList::Script script, TargetSize size = {}) {
  list.Add("geometry." + name, std::move(purpose), size,
           [script = std::move(script)](FrameBuilder& b) {
             b.Add(kClearAll);
             b.state.stencil = kCount;
             script(b);
           });
}

// Draws clip positions as a fan: once with no culling, and again with back faces culled, so that
// the count shows the facing.
void ClipSpaceFan(FrameBuilder& b, const std::vector<Float4>& outline) {
  b.state.layout = {};
  std::vector<float> floats;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    for (const Float4& corner : {outline[0], outline[i - 1], outline[i]}) {
      floats.insert(floats.end(), corner.begin(), corner.end());
    }
  }
  const Draw fan = b.Store(floats);
  for (const CullMode cull : {CullMode::kNone, CullMode::kBack}) {
    b.state.cull = cull;
    b.Add(fan);
  }
}

struct Side {
  const char* name;
  float x;
  float y;

  // `out` runs towards the side and `along` a quarter turn counter-clockwise from it.
  Float4 At(float out, float along, float z, float w) const {
    return {out * x - along * y, out * y + along * x, z, w};
  }
};

constexpr std::array kSides{Side{"right", 1, 0}, Side{"top", 0, 1}, Side{"left", -1, 0},
                            Side{"bottom", 0, -1}};

// Where the outer corners of a strip lie: `out` away, with that w, and spread by `flare`.
struct FarCorners {
  const char* kind;
  const char* where;
  float out;
  float w;
  float flare = 0;
};

constexpr std::array kFarCorners{
    FarCorners{"clip", "just outside the view", 1.5F, 1},
    FarCorners{"guard_band", "far beyond any guard band", 4096, 1},
    FarCorners{"w_near_zero", "whose position overflows 32 bits", 1, 0x1p-28F},
    FarCorners{"w_zero", "at infinity", 1, 0},
    // Level edges would cross at the eye. These have slopes of a half.
    FarCorners{"w_negative", "behind the eye", 2, -0.5F, 0.875F},
};

void AddSide(CaseList& list, const Side& side) {
  for (const FarCorners& far : kFarCorners) {
    AddCounted(
        list, fmt::format("{}.{}", far.kind, side.name),
        fmt::format("A strip leaves the view at the {} for corners {}.", side.name, far.where),
        [=](FrameBuilder& b) {
          ClipSpaceFan(b, {side.At(-0.5F, 0.5F, 0.5F, 1), side.At(-0.5F, -0.25F, 0.5F, 1),
                           side.At(far.out, -0.25F * far.w - far.flare, 0.5F * far.w, far.w),
                           side.At(far.out, 0.5F * far.w + far.flare, 0.5F * far.w, far.w)});
        });
  }

  // A triangle with one such corner, which lies on neither axis.
  const auto add_oblique = [&](const char* kind, const char* where, float w) {
    AddCounted(
        list, fmt::format("{}.oblique.{}", kind, side.name),
        fmt::format("A triangle leaves the view at the {} for a corner {}.", side.name, where),
        [=](FrameBuilder& b) {
          ClipSpaceFan(b, {side.At(0.75F, 0.5F, 0.5F, 1), side.At(-0.75F, -0.5F, 0.5F, 1),
                           side.At(1, 0.25F, 0.5F * w, w)});
        });
  };
  add_oblique("w_near_zero", "whose x and y both overflow", 0x1p-27F);
  add_oblique("w_zero", "at infinity", 0);
}

// The strips of AddSide in a sloping plane, which a level quad then cuts between two columns.
void AddDepthOfFarCorners(CaseList& list) {
  for (const FarCorners& far : kFarCorners) {
    AddCounted(list, fmt::format("{}.depth", far.kind),
               fmt::format("A strip with corners {} keeps its plane's depth.", far.where),
               [=](FrameBuilder& b) {
                 const auto at = [](float x, float y, float at_w) {
                   return Float4{x, y, 0.625F * at_w - 0.25F * x, at_w};
                 };
                 b.state.depth = kWriteDepth;
                 ClipSpaceFan(b, {at(-0.5F, 0.5F, 1), at(-0.5F, -0.25F, 1),
                                  at(far.out, -0.25F * far.w - far.flare, far.w),
                                  at(far.out, 0.5F * far.w + far.flare, far.w)});
                 b.state.depth = kTestDepth;
                 b.Quad(b.bounds());
               });
  }
}

// Its set-up cancels badly if it starts from the distant corner.
void AddDepthOfDistantCorner(CaseList& list) {
  AddCounted(
      list, "w_small.depth", "A triangle with a corner 131,072 pixels away keeps its depth.",
      [](FrameBuilder& b) {
        b.state.depth = kWriteDepth;
        ClipSpaceFan(
            b, {{-0.75F, -0.5F, 0.25F, 1}, {0.75F, -0.5F, 0.25F, 1}, {1, 0.5F, 0.5F, 0x1p-12F}});
        b.state.depth = kTestDepth;
        b.Quad(b.bounds());
      });
}

void AddPlanes(CaseList& list) {
  AddCounted(list, "clip.near", "The near plane cuts at z = 0.", [](FrameBuilder& b) {
    b.state.depth.test = true;
    b.Triangles(Slope({0, 8, 64, 32}, -0.25F, 0.75F) + QuadCorners(Band(b, 3, 16), -0.125F));
  });
  AddCounted(list, "clip.far", "The far plane cuts at z = w.", [](FrameBuilder& b) {
    b.Triangles(Slope({0, 8, 64, 32}, 0.25F, 1.25F) + QuadCorners(Band(b, 3, 16), 1.125F));
  });
  AddCounted(list, "clip.every_plane", "One triangle is cut by all six planes.",
             [](FrameBuilder& b) {
               ClipSpaceFan(b, {{-4, -2, -3.5F, 1}, {4, -2, 4.5F, 1}, {0, 8, 0.5F, 1}});
             });
  AddCounted(list, "clip.outside", "Triangles wholly outside one plane leave nothing.",
             [](FrameBuilder& b) {
               for (const Rect& rect : {Rect{-40, 0, 40, 64},
                                        {64, 0, 40, 64},
                                        {0, -40, 64, 40},
                                        {0, 64, 64, 40},
                                        {20, 30, 8, 4}}) {
                 b.Quad(rect);
               }
             });
  AddCounted(list, "w_negative.all", "Nothing is drawn from behind the eye.", [](FrameBuilder& b) {
    Corners behind = BothWindings({8, 8, 48, 32});
    for (Corner& corner : behind) corner.w = -1;
    b.Triangles(behind + QuadCorners({8, 48, 8, 8}));
  });
  AddCounted(list, "w_zero.all_round", "Triangles from a point to infinity fill the view once.",
             [](FrameBuilder& b) {
               ClipSpaceFan(b, {{0.25F, -0.125F, 0.5F, 1},
                                {1, 0, 0, 0},
                                {0, 1, 0, 0},
                                {-1, 0, 0, 0},
                                {0, -1, 0, 0},
                                {1, 0, 0, 0}});
             });
  list.last().tests_cracks = true;
  AddCounted(list, "w_scaled", "Scaling a clip position by any w moves nothing.",
             [](FrameBuilder& b) {
               b.state.depth.test = true;
               int cell = 0;
               for (const float w : {0x1p-20F, 0x1p-4F, 0x1p4F, 0x1p20F}) {
                 Corners corners = Slope(Cell(b, 5 * cell++), 0.25F, 0.75F);
                 for (Corner& corner : corners) corner.w = w;
                 b.Triangles(corners);
               }
             });
}

// Narrow triangles between two columns of centres, or around one.
Corners Slivers() {
  Corners corners;
  for (int i = 0; i < 15; ++i) {
    const float x = 2 + 4 * static_cast<float>(i) + static_cast<float>(i) / 16;
    corners = corners + Corners{{x - 1.0F / 16, 2}, {x, 62}, {x + 1.0F / 16, 2}};
  }
  return corners;
}

void AddCoverage(CaseList& list) {
  AddCounted(list, "slivers", "A triangle 1/8 pixel wide covers the centres in it and no others.",
             [](FrameBuilder& b) {
               Corners corners = Slivers();
               // A centre exactly on an edge would be a tie.
               for (std::size_t i = 0; i < corners.size(); i += 3)
                 corners[i].y = corners[i + 2].y = 2.25F;
               b.Triangles(corners);
             });
  AddCounted(list, "specks", "A triangle far smaller than a pixel covers a centre or nothing.",
             [](FrameBuilder& b) {
               Corners corners;
               for (int i = 0; i < 64; ++i) {
                 const Rect cell = Cell(b, i, 8);
                 const auto x = static_cast<float>(cell.x * 65) / 64;
                 const auto y = static_cast<float>(cell.y * 65) / 64;
                 corners = corners + Corners{{x - 0.0625F, y - 0.0625F},
                                             {x - 0.0625F, y + 0.25F},
                                             {x + 0.25F, y - 0.0625F}};
               }
               b.Triangles(corners);
             });
  AddCounted(list, "no_area", "A triangle with no area covers nothing, even along centres.",
             [](FrameBuilder& b) {
               b.Triangles(Corners{{4.5F, 4.5F},
                                   {20.5F, 20.5F},
                                   {40.5F, 40.5F},
                                   {4.5F, 50.5F},
                                   {4.5F, 50.5F},
                                   {60.5F, 50.5F},
                                   {30.5F, 8.5F},
                                   {30.5F, 8.5F},
                                   {30.5F, 8.5F}} +
                           QuadCorners({48, 8, 8, 8}));
             });
}

void AddTarget(CaseList& list, TargetSize size) {
  AddCounted(
      list, fmt::format("target.{}x{}", size.width, size.height),
      fmt::format("Draws reach every border of a target of {} by {}.", size.width, size.height),
      [](FrameBuilder& b) {
        const auto [x, y, width, height] = b.bounds();
        b.state.depth = kWriteDepth;
        b.Quad(b.bounds(), 0.75F);
        b.state.color = Tint(3);
        b.Quad({width - 1, 0, 1, height}, 0.25F);
        b.Quad({width / 3, height - 1, width - width / 3, 1}, 0.5F);
      },
      size);
}

}  // namespace

void AddGeometryCases(CaseList& list) {
  for (const Side& side : kSides) AddSide(list, side);
  AddDepthOfFarCorners(list);
  AddDepthOfDistantCorner(list);
  AddPlanes(list);
  AddCoverage(list);
  for (const TargetSize size :
       {TargetSize{1, 1}, {37, 53}, {257, 3}, {2048, 64}, {64, 2048}, {1280, 720}}) {
    AddTarget(list, size);
  }
}

}  // namespace gnomon
