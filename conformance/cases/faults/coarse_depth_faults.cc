// Faults of a coarse depth buffer, which keeps for each block of pixels a depth that none lies
// behind. It serves one direction of the test, from a whole clear that opens a pass until a step
// that it cannot follow, such as a draw with stencil.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "conformance/cases/faults/listed.h"
#include "conformance/cases/faults/pass_history.h"
#include "reference/frame/stencil_rules.h"
#include "reference/raster/plain/clip.h"

namespace gnomon {
namespace {

constexpr int kBlockSide = 8;

using BlockPlace = std::pair<int, int>;  // The row and column of its first pixel.

// What a draw brings to a block.
struct BlockCover {
  double least = 1;
  double greatest = 0;
  int corners = 0;  // A bit for each corner pixel that is covered.
  bool is_culled = false;

  bool is_full() const { return corners == 15; }
  // `direction` is 1 if greater depths are behind, and otherwise -1.
  double Nearest(int direction) const { return direction > 0 ? least : greatest; }
  double Farthest(int direction) const { return Nearest(-direction); }
};

using BlockCovers = std::map<BlockPlace, BlockCover>;

// In pixels, with y down, and after the depth range.
struct PlacedTriangle {
  std::array<double, 3> x{};
  std::array<double, 3> y{};
  std::array<double, 3> z{};

  double Side(std::size_t edge, double at_x, double at_y) const {
    const std::size_t to = (edge + 1) % 3;
    return (x[to] - x[edge]) * (at_y - y[edge]) - (y[to] - y[edge]) * (at_x - x[edge]);
  }
  double Area() const { return Side(0, x[2], y[2]); }  // Twice it; positive if clockwise.
  bool Holds(int column, int row) const {
    const auto inside = [&](std::size_t edge) {
      return Area() * Side(edge, column + 0.5, row + 0.5) >= 0;
    };
    return inside(0) && inside(1) && inside(2);
  }
};

// None if the near or the far plane cuts it.
std::optional<PlacedTriangle> PlaceTriangle(const Playback& playback, const VertexFetch& fetch,
                                            std::size_t first) {
  const State& state = playback.state();
  const Rect viewport = ViewportOf(state, playback.bound());
  PlacedTriangle placed;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto [x, y, z, w] = Transform(state.matrix, fetch.Position(fetch.VertexAt(first + i)));
    if (w <= 0 || z < 0 || z > w) return std::nullopt;
    placed.x[i] = viewport.x + (1 + x / w) * viewport.width / 2;
    placed.y[i] = viewport.y + (1 - y / w) * viewport.height / 2;
    placed.z[i] = state.depth.range_min + z / w * (state.depth.range_max - state.depth.range_min);
  }
  return placed;
}

void AddCover(const PlacedTriangle& triangle, const Rect& drawable, BlockCovers& covers) {
  const auto span = [](const std::array<double, 3>& values, int begin, int end) {
    const auto pixel = [&](double at) {
      return static_cast<int>(std::clamp<double>(std::round(at), begin, end));
    };
    return std::pair(pixel(std::ranges::min(values)), pixel(std::ranges::max(values)));
  };
  const auto [left, right] = span(triangle.x, drawable.x, drawable.right());
  const auto [top, bottom] = span(triangle.y, drawable.y, drawable.bottom());
  for (int y = top - top % kBlockSide; y < bottom; y += kBlockSide) {
    for (int x = left - left % kBlockSide; x < right; x += kBlockSide) {
      BlockCover& cover = covers[{y, x}];
      cover.least = std::min(cover.least, std::ranges::min(triangle.z));
      cover.greatest = std::max(cover.greatest, std::ranges::max(triangle.z));
      for (int corner = 0; corner < 4; ++corner) {
        const Rect pixel{x + corner % 2 * (kBlockSide - 1), y + corner / 2 * (kBlockSide - 1), 1,
                         1};
        if (!Intersect(pixel, drawable).empty() && triangle.Holds(pixel.x, pixel.y))
          cover.corners |= 1 << corner;
      }
    }
  }
}

// Empty if the depths cannot be told from the corners.
BlockCovers CoversOf(const Playback& playback, const Draw& draw) {
  const State& state = playback.state();
  const Rect drawable = DrawableRect(state, playback.bound());
  if (OutputsDepth(state) || state.depth.bias_constant != 0 || state.depth.bias_slope != 0 ||
      drawable.empty())
    return {};
  const VertexFetch fetch(playback, draw);
  BlockCovers covers;
  for (std::size_t first = 0; first < draw.count; first += 3) {
    const std::optional<PlacedTriangle> triangle = PlaceTriangle(playback, fetch, first);
    if (!triangle) return {};
    const bool front = (triangle->Area() > 0) == (state.front_face == Winding::kClockwise);
    if (triangle->Area() != 0 && !IsCulled(state.cull, front))
      AddCover(*triangle, drawable, covers);
  }
  return covers;
}

// The draw's state, with a scissor round each run of blocks that are not culled.
std::vector<State> UnculledStates(State state, const Target& bound, const BlockCovers& covers) {
  const Rect drawable = DrawableRect(state, bound);
  state.scissor_test = true;
  std::vector<State> states;
  for (const auto& [place, cover] : covers) {
    if (cover.is_culled) continue;
    state.scissor = Intersect({place.second, place.first, kBlockSide, kBlockSide}, drawable);
    Rect* last = states.empty() ? nullptr : &states.back().scissor;
    if (last != nullptr && last->y == state.scissor.y && last->right() == state.scissor.x) {
      last->width += state.scissor.width;
    } else {
      states.push_back(state);
    }
  }
  return states;
}

int DirectionOf(Compare compare) {
  if (compare == Compare::kLess || compare == Compare::kLessEqual) return 1;
  return compare == Compare::kGreater || compare == Compare::kGreaterEqual ? -1 : 0;
}

// The draws that mislead the buffer, one kind for each fault.
bool TestsEqual(const State& state) { return state.depth.compare == Compare::kEqual; }
bool WritesAlways(const State& state) {
  return state.depth.compare == Compare::kAlways && state.depth.write;
}
bool WritesTranslucently(const State& state) {
  return DirectionOf(state.depth.compare) != 0 && state.depth.write &&
         (state.blend != Blend::kOff || state.color_mask != ColorMask::kAll);
}

// It culls only once it has been misled, since until then no capture could tell.
class MisledCoarseDepth {
 public:
  MisledCoarseDepth(const PassHistory& history, bool (*misleads)(const State&))
      : history_(history), misleads_(misleads), playback_(*history.frame) {}

  void Plan(CommandEdits& edits) {
    for (const PassStep& step : history_.steps) {
      if (!(step.clearing ? FollowClear(step) : FollowDraw(step))) break;
    }
    for (const auto& [step, covers] : tested_) {
      if (std::ranges::any_of(covers, [](const auto& each) { return each.second.is_culled; }))
        edits[step->command].states = UnculledStates(step->state, history_.binding.target, covers);
    }
  }

 private:
  // These two return whether the buffer is still in use.
  bool FollowClear(const PassStep& step) {
    if (!history_.Writes(step, Plane::kDepth)) return true;
    cleared_ = step.clearing->values.depth;
    return !has_drawn_ && history_.ClearsAllOf(step, Plane::kDepth);
  }

  bool FollowDraw(const PassStep& step) {
    has_drawn_ = true;
    const State& state = step.state;
    if (!cleared_ || history_.Uses(step, Plane::kStencil)) return false;
    if (!state.depth.test) return true;
    const int direction = DirectionOf(state.depth.compare);
    if (direction == 0 && misleads_(state)) {
      forgot_direction_ |= TestsEqual(state);
      is_misled_ |= WritesAlways(state);
      return true;
    }
    if (direction == 0)
      return !state.depth.write || TestsEqual(state) || state.depth.compare == Compare::kNever;
    if (direction == -direction_ && !forgot_direction_) return !state.depth.write;
    is_misled_ |= direction == -direction_;
    if (state.depth.write) {
      direction_ = direction;
      forgot_direction_ = false;
    }
    TestAndWrite(step, direction);
    return true;
  }

  void TestAndWrite(const PassStep& step, int direction) {
    const std::vector<Command>& commands = history_.frame->commands;
    while (applied_ <= step.command) playback_.Apply(commands[applied_++]);
    BlockCovers covers = CoversOf(playback_, std::get<Draw>(commands[step.command]));
    const State& state = step.state;
    const auto is_behind = [&](double depth, double other) {
      return direction * (depth - other) > 0x1p-15;
    };
    const bool writes = state.depth.write && state.alpha.compare == Compare::kAlways &&
                        (misleads_(state) || !WritesTranslucently(state));
    for (auto& [place, cover] : covers) {
      double& limit = limits_.try_emplace(place, *cleared_).first->second;
      cover.is_culled = is_misled_ && is_behind(cover.Nearest(direction), limit);
      if (!writes || !cover.is_full() || !is_behind(limit, cover.Farthest(direction))) continue;
      limit = cover.Farthest(direction);
      if (!misleads_(state)) continue;
      // A tiling device fills the buffer before it shades any draw of the pass.
      for (auto& [earlier_step, earlier] : tested_) {
        const auto found = earlier.find(place);
        if (found != earlier.end())
          found->second.is_culled |= is_behind(found->second.Nearest(direction), limit);
      }
    }
    tested_.emplace_back(&step, std::move(covers));
  }

  const PassHistory& history_;
  bool (*misleads_)(const State&);
  Playback playback_;
  std::size_t applied_ = 0;
  std::optional<float> cleared_;
  std::map<BlockPlace, double> limits_;
  std::vector<std::pair<const PassStep*, BlockCovers>> tested_;
  int direction_ = 0;
  bool has_drawn_ = false;
  bool forgot_direction_ = false;
  bool is_misled_ = false;
};

std::function<Frame(const Frame&)> MisledBy(bool (*misleads)(const State&)) {
  return OnPasses([misleads](const PassHistory& history, CommandEdits& edits) {
    const auto strikes = [&](const PassStep& step) {
      return !step.clearing && step.state.depth.test && misleads(step.state);
    };
    if (std::ranges::any_of(history.steps, strikes))
      MisledCoarseDepth(history, misleads).Plan(edits);
  });
}

}  // namespace

std::vector<Fault> CoarseDepthFaults() {
  const char* const blocks =
      "An 8x8 block counts as covered if its corners are, and takes its depths from whole "
      "triangles. "
      "Draws that are biased, or cut by the near or far plane, are left alone.";
  return {
      {"F61", "After a draw that tests for equal depth, coarse depth misses a reversal of the test",
       MisledBy(TestsEqual), blocks},
      {"F62",
       "Coarse depth misses what a draw that always passes writes, and culls by older depths",
       MisledBy(WritesAlways), blocks},
      {"F63", "A blended or masked draw counts as opaque, and culls the earlier draws behind it",
       MisledBy(WritesTranslucently), blocks},
  };
}

}  // namespace gnomon
