// Random histories. The stored cases hold orders of three steps; these frames hold those of four.
#include "conformance/cases/fuzz/history_frame.h"

#include <algorithm>
#include <numeric>

#include "conformance/cases/histories/steps.h"
#include "conformance/cases/settings/settings.h"

namespace gnomon {
namespace {

constexpr int kPaletteSteps = 4;
constexpr int kOrders = kPaletteSteps * kPaletteSteps * kPaletteSteps * kPaletteSteps;
constexpr int kOrdersInFrame = kOrders / kFramesOfOrders;

constexpr const char* kPlainDraws =
    "less less less greater greater less_equal greater_equal counts";
constexpr const char* kOtherDraws =
    "less_* greater_* equal* not_equal* always* never untested blended two_channels no_* cut_out* "
    "multiplied added_read culled ranged sloped wall* reversed* if_even* counts* stamps* zeroes "
    "inverts_two_bits writes_no_bit keeps rejects_all lights stencil_off depth_off";
constexpr const char* kWithoutDirection = "equal* never";
constexpr const char* kClears = "clear* wipe*";
constexpr const char* kPauses = "break break break end_frame capture draws_nothing";
constexpr const char* kOptionalSteps =
    "faces* split* shader* biased clamped bounded* scissored* in_* blit* aspect_in* copy_in "
    "discard* pass* fetch*";

History RandomOrder(const History& steps, int length, Random& random) {
  History history;
  while (length-- > 0) history.push_back(random.Pick(steps));
  return history;
}

// The frame's share of all orders. A stride that shares no factor with their count reaches each
// once, and mixes them, so that the first frame already holds most orders of three.
std::vector<History> ShareOfOrders(const History& steps, int frame) {
  constexpr int kStride = 157;
  static_assert(std::gcd(kStride, kOrders) == 1);
  std::vector<History> histories(kOrdersInFrame);
  for (int i = frame * kOrdersInFrame; History& history : histories) {
    for (int digits = i++ * kStride % kOrders; history.size() < 4; digits /= kPaletteSteps)
      history.push_back(steps[digits % kPaletteSteps]);
  }
  return histories;
}

// Each state differs from the one before in one field that a driver's early tests depend on.
std::vector<HistoryStep> RunOfStates(State state, int length, Random& random) {
  std::vector<const Setting*> changes;
  for (const Setting& setting : Settings()) {
    const std::string_view name = FieldName(setting.field);
    if (name.starts_with("stencil.front.") || name == "stencil.test" || name == "depth.test" ||
        name == "depth.compare" || name == "depth.write" || name == "color_mask" ||
        name == "blend" || name == "cull") {
      changes.push_back(&setting);
    }
  }
  // A few, which come and go, spare a software device from compiling a shader for each draw.
  const std::array few{random.Pick(changes), random.Pick(changes), random.Pick(changes),
                       random.Pick(changes)};
  state.stencil.test = true;
  const State first = state;
  std::vector<HistoryStep> run;
  while (length-- > 0) {
    const Setting& change = *random.Pick(few);
    const State before = state;
    CopyField(change.field, change.holder, state);
    if (state == before) CopyField(change.field, first, state);
    run.push_back(StepThatDraws(FieldText(change.field, state), state));
  }
  return run;
}

Relief RandomRelief(Random& random) {
  Relief relief{};
  // Often one depth everywhere, as a wall has.
  const int level = random.OneIn(5) ? random.Int(1, 4) : 0;
  for (std::uint8_t& cell : relief)
    cell = static_cast<std::uint8_t>(level > 0 ? level : random.Int(0, 4));
  return relief;
}

int RandomLargeSide(Random& random) {
  const int even = random.Pick({128, 256, 512, 1024});
  return even + random.Pick({-1, 0, 1, 2, 7, 33});
}

Frame Staged(const Target& target, const std::vector<History>& histories, int layers,
             Random& random) {
  Stage stage({.keeping = Keeping::kCaptures, .target = target},
              static_cast<int>(histories.size()));
  // They recur, so that draws tie and share their vertices.
  std::array<Relief, 6> few{};
  std::ranges::generate(few, [&] { return RandomRelief(random); });
  stage.reliefs = [&](int draw) {
    std::vector<Relief> reliefs(draw == 1 ? layers : 1);
    std::ranges::generate(reliefs, [&] { return random.Pick(few); });
    return reliefs;
  };
  for (const History& history : histories) stage.Play(history);
  return stage.Finish();
}

}  // namespace

HistoryPalette RandomHistoryPalette(Random random) {
  using Theme = std::array<const char*, kPaletteSteps>;
  const Theme theme = random.Pick(
      {Theme{kPlainDraws, kOtherDraws, kOtherDraws, kOtherDraws},
       Theme{"less", "greater", kWithoutDirection, kOtherDraws},
       Theme{kPlainDraws, kWithoutDirection, "always* not_equal*", kOtherDraws},
       Theme{kPlainDraws, kOtherDraws, kOtherDraws, kPauses},
       Theme{kPlainDraws, kOtherDraws, kClears, kPauses},
       Theme{kPlainDraws, kClears, kClears, kClears}, Theme{kOtherDraws, kClears, kClears, kPauses},
       Theme{kPlainDraws, kOtherDraws, kClears, kOptionalSteps},
       Theme{kPlainDraws, kClears, kPauses, kOptionalSteps}});
  HistoryPalette palette;
  for (const char* names : theme) {
    History choices = StepsNamed(names);
    std::erase_if(choices, [&](const HistoryStep* step) {
      return std::ranges::count(palette.steps, step) > 0;
    });
    palette.steps.push_back(random.Pick(choices));
  }
  using enum DepthFormat;
  if (theme.back() != kOptionalSteps && random.OneIn(3))
    palette.format = random.Pick({kD32FS8, kD32FS8, kD16, kD24, kD32F});
  return palette;
}

Frame RandomHistoryFrame(const HistoryPalette& palette, int number, Random random) {
  const History& steps = palette.steps;
  Target target{kHistoryTile.width, kHistoryTile.height, palette.format};
  switch (number == kFramesOfOrders ? random.Int(0, 3) : -1) {
    case 0:
      target.width = RandomLargeSide(random);
      target.height = RandomLargeSide(random);
      return Staged(target, {RandomOrder(steps, 6, random)}, 1, random);
    case 1: return Staged(target, {RandomOrder(steps, random.Int(100, 600), random)}, 1, random);
    case 2: {
      const int layers = random.Int(100, 1200);
      return Staged(target, {RandomOrder(steps, 5, random)}, layers, random);
    }
    case 3: {
      const std::vector<HistoryStep> run = RunOfStates(steps[0]->state, 96, random);
      std::vector<History> histories(run.size() / 6);
      for (std::size_t i = 0; i < run.size(); ++i) histories[i / 6].push_back(&run[i]);
      return Staged(target, histories, 1, random);
    }
    default: break;
  }
  if (random.OneIn(4)) {
    target.width = random.Int(56, 140);
    target.height = random.Int(32, 70);
  }
  return Staged(target, ShareOfOrders(steps, number), 1, random);
}

}  // namespace gnomon
