// The knobs of a draw's triangles. Most edits move several of them at once.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "conformance/tools/diagnosis/knob_makers.h"
#include "reference/raster/plain/clip.h"

namespace gnomon {
namespace {

using Corners = std::vector<Float4>;
using CornerEdit = std::function<void(Corners&, Step&)>;

// Of x, y and w. It is positive for a counter-clockwise triangle, also behind the eye.
double Turn(const Float4& a, const Float4& b, const Float4& c) {
  const auto minor = [&](int i, int j) { return double{b[i]} * c[j] - double{b[j]} * c[i]; };
  return a[0] * minor(1, 3) - a[1] * minor(0, 3) + a[3] * minor(0, 1);
}

bool CoversPoint(const Corners& corners, float x, float y) {
  const Float4 point{x, y, 0, 1};
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Float4& a = corners[i];
    const Float4& b = corners[i + 1];
    const Float4& c = corners[i + 2];
    const double turn = Turn(a, b, c);
    if (turn != 0 && std::min({turn * Turn(point, b, c), turn * Turn(a, point, c),
                               turn * Turn(a, b, point)}) >= 0)
      return true;
  }
  return false;
}

bool IsClockwise(const Corners& corners) { return Turn(corners[0], corners[1], corners[2]) < 0; }

// The same picture, from corners that have w = 1 and need no clipping in depth.
void ClipAndDivide(Corners& corners, const Step& step) {
  Corners plain;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    ClipPolygon polygon{.corners = {}, .size = 3};
    for (std::size_t k = 0; k < 3; ++k)
      std::ranges::copy(corners[i + k], polygon.corners[k].position.begin());
    Clip(polygon, step.state->depth.clamp);
    for (std::size_t last = 2; last < polygon.size; ++last) {
      for (const std::size_t k : {std::size_t{0}, last - 1, last}) {
        const std::array<double, 4>& position = polygon.corners[k].position;
        std::ranges::transform(position, plain.emplace_back().begin(), [&](double value) {
          return static_cast<float>(value / position[3]);
        });
      }
    }
  }
  corners = std::move(plain);
}

// `share` goes from the nearest depth of the picture, at 0, to the farthest.
float DepthWithin(Corners corners, const Step& step, float share) {
  ClipAndDivide(corners, step);
  if (corners.empty()) return 0.5F;
  const auto [near, far] =
      std::ranges::minmax(corners, {}, [](const Float4& corner) { return corner[2]; });
  return std::lerp(near[2], far[2], share);
}

// Other triangles, which keep the winding of the first.
CornerEdit Replacing(const std::function<Corners(float near, float middle, float far)>& make) {
  return [make](Corners& corners, const Step& step) {
    const bool clockwise = IsClockwise(corners);
    corners = make(DepthWithin(corners, step, 0), DepthWithin(corners, step, 0.5F),
                   DepthWithin(corners, step, 1));
    if (clockwise) TurnOver(corners);
  };
}

Corners FlatView(float /*near*/, float middle, float /*far*/) { return WholeView(middle, middle); }

CornerEdit EachCorner(const std::function<void(Float4&)>& move) {
  return [move](Corners& corners, const Step&) { std::ranges::for_each(corners, move); };
}

CornerEdit Flattening(float share) {
  return [share](Corners& corners, const Step& step) {
    const float depth = DepthWithin(corners, step, share);
    for (Float4& corner : corners) corner[2] = depth * corner[3];
  };
}

Knob GeometryKnob(const std::string& usual, const std::function<std::string(const Step&)>& read,
                  const std::vector<CornerEdit>& edits) {
  Knob knob{.name = usual, .usual = usual};
  knob.read = [read](const Script& script, std::size_t at) -> Reading {
    const Step& step = script.steps[at];
    return CommandAs<Draw>(step) == nullptr || step.corners.empty() ? Reading() : read(step);
  };
  for (const CornerEdit& edit : edits) {
    knob.changes.push_back({[edit](Script& script, std::size_t at) {
      Step& step = script.steps[at];
      Corners corners = step.corners;
      edit(corners, step);
      if (!corners.empty()) DrawCorners(step, std::move(corners));
    }});
  }
  return knob;
}

Knob GeometrySwitch(const std::string& on, const std::string& off,
                    const std::function<bool(const Step&)>& is_on,
                    const std::vector<CornerEdit>& edits) {
  return GeometryKnob(off, [=](const Step& step) { return is_on(step) ? on : off; }, edits);
}

// How many half views from the middle a corner lies; 0 if it is at w = 0.
float Reach(const Float4& at) {
  return at[3] == 0 ? 0 : std::max(std::abs(at[0]), std::abs(at[1])) / std::abs(at[3]);
}

bool HasPerspective(const Step& step) {
  return std::ranges::any_of(step.corners,
                             [&](const Float4& at) { return at[3] != step.corners[0][3]; });
}

Knob CornerKnob(const std::string& where, bool (*holds)(const Float4&),
                const std::vector<CornerEdit>& edits = {}) {
  return GeometrySwitch(
      "a corner " + where, "no corner " + where,
      [holds](const Step& step) { return std::ranges::any_of(step.corners, holds); }, edits);
}

bool IsSloped(const Step& step) {
  const Float4& first = step.corners[0];
  return std::ranges::any_of(step.corners, [&](const Float4& at) {
    return std::abs(double{at[2]} * first[3] - double{first[2]} * at[3]) >
           1e-6 * std::abs(double{at[3]} * first[3]);
  });
}

bool SharesAnEdge(const Step& step) {
  std::set<std::pair<Float4, Float4>> edges;
  for (std::size_t i = 0; i < step.corners.size(); ++i) {
    if (!edges.insert(std::minmax(step.corners[i], step.corners[i - i % 3 + (i + 1) % 3])).second)
      return true;
  }
  return false;
}

bool CoversAll(const Step& step) {
  constexpr float kEdge = 0.9F;
  return std::ranges::all_of(std::array{-kEdge, 0.01F, kEdge}, [&](float x) {
    return std::ranges::all_of(std::array{-kEdge, 0.02F, kEdge},
                               [&](float y) { return CoversPoint(step.corners, x, y); });
  });
}

Knob FacingKnob() {
  const auto is_back = [](const Step& step) {
    return IsClockwise(step.corners) != (step.state->front_face == Winding::kClockwise);
  };
  return Incidental(GeometrySwitch("back faces", "front faces", is_back,
                                   {[](Corners& corners, const Step&) { TurnOver(corners); },
                                    [](Corners& corners, Step& step) {
                                      TurnOver(corners);
                                      Winding& front = step.state->front_face;
                                      front = front == Winding::kClockwise
                                                  ? Winding::kCounterClockwise
                                                  : Winding::kClockwise;
                                    }}));
}

Knob TriangleCountKnob() {
  const auto keeping = [](std::size_t (*count)(std::size_t)) -> CornerEdit {
    return [count](Corners& corners, const Step&) {
      const std::size_t had = corners.size();
      corners.resize(3 * count(had / 3));
      for (std::size_t i = had; i < corners.size(); ++i) corners[i] = corners[i % had];
    };
  };
  Knob knob = GeometryKnob("1", [](const Step& step) { return TextOf(step.corners.size() / 3); },
                           {keeping([](std::size_t) -> std::size_t { return 1; }),
                            keeping([](std::size_t count) { return count - 1; }),
                            keeping([](std::size_t count) { return count + 1; }),
                            keeping([](std::size_t count) { return 3 * count; })});
  knob.name = "triangles";
  knob.form = Knob::Form::kAmount;
  knob.replaces = true;
  return knob;
}

Knob CoverageKnob() {
  Knob knob = GeometrySwitch(
      "triangles over the whole view", "triangles over a part of the view", CoversAll,
      {Replacing(FlatView),
       Replacing([](float near, float, float far) { return WholeView(near, far); }),
       Replacing([](float near, float, float far) { return WholeView(far, near); }),
       Replacing([](float, float depth, float) {
         return Corners{{-1, -1, depth, 1}, {3, -1, depth, 1}, {-1, 3, depth, 1}};
       }),
       Replacing([](float, float depth, float) {
         return Corners{{-0.7F, -0.6F, depth, 1}, {0.8F, -0.7F, depth, 1}, {0.1F, 0.8F, depth, 1}};
       })});
  knob.replaces = true;
  return Incidental(knob);
}

Knob IndexKnob() {
  const auto with_bits = [](int bits) -> CornerEdit {
    return [bits](Corners&, Step& step) { step.index_bits = bits; };
  };
  return GeometryKnob(
      "no indices",
      [](const Step& step) {
        return step.index_bits == 0 ? "no indices" : fmt::format("{}-bit indices", step.index_bits);
      },
      {with_bits(0), with_bits(16), with_bits(32)});
}

}  // namespace

void CoverWholeView(Step& step) {
  Corners corners = step.corners;
  Replacing(FlatView)(corners, step);
  DrawCorners(step, std::move(corners));
}

std::vector<Knob> GeometryKnobs() {
  return {// Every other edit here moves it too, and so proves nothing if this alone heals.
          GeometrySwitch(
              "its vertices where they lie in their buffer", "its vertices in a new buffer",
              [](const Step& step) { return !step.from_corners; }, {[](Corners&, const Step&) {}}),
          IndexKnob(),
          CornerKnob("at w = 0", [](const Float4& at) { return at[3] == 0; }),
          CornerKnob("that projects millions of views away",
                     [](const Float4& at) { return Reach(at) >= 0x1p22F; }),
          CornerKnob("that projects far outside the view",
                     [](const Float4& at) { return Reach(at) > 64 && Reach(at) < 0x1p22F; }),
          CornerKnob("behind the eye", [](const Float4& at) { return at[3] < 0; }),
          GeometrySwitch("perspective", "no perspective", HasPerspective, {ClipAndDivide}),
          CornerKnob("before the near plane", [](const Float4& at) { return at[2] < 0; },
                     {EachCorner([](Float4& at) { at[2] = std::max(at[2], 0.0F); })}),
          CornerKnob("past the far plane", [](const Float4& at) { return at[2] > at[3]; },
                     {EachCorner([](Float4& at) { at[2] = std::min(at[2], at[3]); })}),
          CornerKnob(
              "beside the view",
              [](const Float4& at) { return std::max(std::abs(at[0]), std::abs(at[1])) > at[3]; },
              {EachCorner([](Float4& at) {
                for (float* side : {at.data(), &at[1]})
                  *side = std::clamp(*side, -std::abs(at[3]), std::abs(at[3]));
              })}),
          FacingKnob(),
          CoverageKnob(),
          GeometrySwitch("a sloped depth", "a constant depth", IsSloped,
                         {Flattening(0), Flattening(0.5F), Flattening(1),
                          EachCorner([](Float4& at) { at[2] += at[0] / 64; })}),
          GeometrySwitch("triangles that share an edge", "no shared edge", SharesAnEdge, {}),
          TriangleCountKnob()};
}

}  // namespace gnomon
