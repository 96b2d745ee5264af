#include "drivers/d3d9/subpixel_bits.h"

#include <cmath>
#include <utility>
#include <vector>

#include "drivers/common/run_frame.h"

namespace gnomon::d3d9 {
namespace {

constexpr int kLeastBits = 4;

// A power of two, so that every position is exact.
constexpr int kSide = 128;
constexpr int kCell = 8;

// An edge that misses a pixel's centre by a quarter of a grid step. Its ends are 1 pixel before the
// centre and 3 after, and `lean` and `miss - 3 * lean` steps to the side. Whichever way a coarser
// grid rounds, it moves some of these edges across their centres.
struct Trial {
  int bits = 0;
  bool upright = false;
  int lean = 0;
  int miss = 0;  // The centre is covered if this is -1, and not if it is 1.
  int x = 0;
  int y = 0;
};

std::vector<Trial> Trials() {
  std::vector<Trial> trials;
  for (int bits = kLeastBits + 1; bits <= kMostSubpixelBits; ++bits) {
    for (const bool upright : {false, true}) {
      for (int lean = -4; lean <= 4; ++lean) {
        for (const int miss : {-1, 1}) {
          const int along = static_cast<int>(trials.size()) * kCell;
          trials.push_back({bits, upright, lean, miss, along % kSide + kCell / 2,
                            along / kSide * kCell + kCell / 2});
        }
      }
    }
  }
  return trials;
}

void AddTriangle(const Trial& trial, std::vector<float>& floats) {
  const auto steps = [&](int count) { return std::ldexp(static_cast<float>(count), -trial.bits); };
  for (auto [x, y] : {std::pair{steps(trial.lean), -1.0F},
                      {steps(trial.miss - 3 * trial.lean), 3.0F},
                      {2.0F, 0.0F}}) {
    if (!trial.upright) std::swap(x, y);
    floats.push_back((static_cast<float>(trial.x) + 0.5F + x) * 2 / kSide - 1);
    floats.push_back(1 - (static_cast<float>(trial.y) + 0.5F + y) * 2 / kSide);
    floats.push_back(0.5F);
    floats.push_back(1);
  }
}

}  // namespace

int MeasureSubpixelBits(Device& device) {
  const std::vector<Trial> trials = Trials();
  std::vector<float> floats;
  for (const Trial& trial : trials) AddTriangle(trial, floats);
  const Draw draw{.count = static_cast<std::uint32_t>(3 * trials.size())};
  const Frame frame{
      .target = {kSide, kSide},
      .buffers = {{floats}},
      .commands = {Clear{.color = Float4{}}, draw, Capture{"trials", {.color = true}}}};
  const Image<Rgba8> drawn = RunFrame(device, frame).front().color;
  for (const Trial& trial : trials) {
    const bool covered = drawn.at(trial.x, trial.y)[0] > 127;
    if (covered != (trial.miss < 0)) return trial.bits - 1;
  }
  return kMostSubpixelBits;
}

}  // namespace gnomon::d3d9
