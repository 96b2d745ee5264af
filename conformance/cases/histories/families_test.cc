#include "conformance/cases/histories/families.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "conformance/cases/histories/steps.h"
#include "conformance/judge/judge.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::IsEmpty;

TEST(Reliefs, PutThreeDrawsInEachOrderInWholeBlocksAndEachTwoInATie) {
  std::set<std::array<int, 3>> large;
  std::set<std::array<int, 3>> all;
  for (int cell = 0; cell < kCells; ++cell) {
    // For each two draws: -1, 0 or 1 as their depths compare, or 2 if one is absent.
    std::array<int, 3> order{};
    for (int i = 0; i < 3; ++i) {
      const int one = ReliefOfDraw(i)[cell];
      const int next = ReliefOfDraw((i + 1) % 3)[cell];
      order[i] = one * next == 0 ? 2 : std::clamp(one - next, -1, 1);
    }
    Relief alone{};
    alone[cell] = 1;
    const Corners corners = TileCells(alone);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Corner::y);
    if (bottom.y - top.y == 16) large.insert(order);
    all.insert(order);
  }
  const auto is_strict = [](const auto& order) {
    return std::ranges::all_of(order, [](int each) { return std::abs(each) == 1; });
  };
  EXPECT_EQ(std::ranges::count_if(large, is_strict), 6);
  for (int two = 0; two < 3; ++two) {
    for (const int relation : {-1, 0, 1}) {
      std::array order{2, 2, 2};
      order[two] = relation;
      EXPECT_TRUE(all.contains(order)) << two << " " << relation;
    }
  }
}

// The names of the histories that the frames of the family really hold.
std::set<std::string> PlayedIn(const std::string& family) {
  std::set<std::string> played;
  for (const HistorySheet& sheet : HistorySheets()) {
    if (!sheet.name.starts_with("history." + family)) continue;
    for (const Command& command : FrameOfHistories(sheet.staging, sheet.histories).commands) {
      if (const auto* marker = std::get_if<Marker>(&command)) played.insert(marker->name);
    }
  }
  return played;
}

void ExpectEveryOrder(const std::string& family, const char* ends, const char* middles) {
  const std::set<std::string> played = PlayedIn(family);
  for (const HistoryStep* first : StepsNamed(ends)) {
    for (const HistoryStep* middle : StepsNamed(middles)) {
      for (const HistoryStep* last : StepsNamed(ends))
        EXPECT_TRUE(played.contains(NameOf({first, middle, last})))
            << NameOf({first, middle, last});
    }
  }
}

TEST(Histories, HoldEveryOrderOfThreeInAMechanismAndOfTwoAcrossAPass) {
  for (const auto& [family, steps] :
       {std::pair{"direction",
                  "less greater less_equal_read greater_equal_read equal always not_equal never "
                  "untested"},
        {"opacity", "less less_read equal_read blended two_channels no_color cut_out"},
        {"stencil", "less greater if_even counts_passed counts_rejected counts_hidden stamps"},
        {"faces", "stencil_off faces_both faces_front faces_back faces_alike"},
        {"clears", "counts clear_again clear_both clear_depth clear_stencil clear_part break"}}) {
    ExpectEveryOrder(family, steps, steps);
  }
  ExpectEveryOrder("across",
                   "less greater less_read always untested no_color counts_hidden stamps if_even",
                   "break");
}

TEST(Histories, OfTheLongPassesPutEachOfTheirDrawsRightAfterEach) {
  std::set<const HistoryStep*> steps;
  std::set<std::pair<const HistoryStep*, const HistoryStep*>> pairs;
  for (const HistorySheet& sheet : HistorySheets()) {
    if (sheet.staging.opening != Opening::kNothing) continue;
    const HistoryStep* last = nullptr;
    for (const History& history : sheet.histories) {
      for (const HistoryStep* step : history) {
        if (last != nullptr) pairs.emplace(last, step);
        steps.insert(last = step);
      }
    }
  }
  EXPECT_GT(steps.size(), 20);
  EXPECT_EQ(pairs.size(), steps.size() * steps.size());
}

TEST(Histories, UseEveryStepAndMostlyNeedNoCapability) {
  std::set<const HistoryStep*> used;
  std::size_t plain = 0;
  std::size_t all = 0;
  for (const HistorySheet& sheet : HistorySheets()) {
    for (const History& history : sheet.histories) used.insert(history.begin(), history.end());
    all += sheet.histories.size();
    if (RequiredCapabilities(FrameOfHistories(sheet.staging, sheet.histories)).empty())
      plain += sheet.histories.size();
  }
  for (const HistoryStep* step : StepsNamed("*")) EXPECT_TRUE(used.contains(step)) << step->name;
  EXPECT_GT(plain, all / 2);
}

// What a sound device may leave of one sheet.
class PermittedSheet {
 public:
  PermittedSheet(const HistorySheet& sheet, const Frame& frame)
      : sheet_(sheet), planes_(Permit(frame, LoosestProfile())) {}

  // A count that is free, or a colour so loose that two draws' colours could both be in it.
  bool HasDoubt() const {
    const auto is_loose = [](const ColorRange& color) {
      return std::ranges::any_of(color,
                                 [](const auto& levels) { return levels.hi - levels.lo > 16; });
    };
    return std::ranges::any_of(planes_, [&](const PermittedPlanes& each) {
      return std::ranges::any_of(each.color.pixels, is_loose) ||
             !std::ranges::all_of(each.free, [](const auto& row) { return row.empty(); });
    });
  }

  bool Rejects(const Captures& captures, int history) const {
    if (sheet_.staging.keeping == Keeping::kCaptures)
      return Rejects(captures, history, planes_[history].bounds());
    const Rect tile = TileOfHistory(history, static_cast<int>(sheet_.histories.size()));
    for (std::size_t i = 0; i < captures.size(); ++i) {
      if (!captures[i].name.starts_with("at") && Rejects(captures, i, tile)) return true;
    }
    return false;
  }

 private:
  bool Rejects(const Captures& captures, std::size_t capture, const Rect& rect) const {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        if (!planes_[capture].Permits(captures[capture], x, y)) return true;
      }
    }
    return false;
  }

  const HistorySheet& sheet_;
  std::vector<PermittedPlanes> planes_;
};

// A pause has nothing to show. A clear or a transfer may repeat or undo one that is next to it,
// and any step may be lost in a later one that replaces whole planes, unless a draw tests them.
bool MustShow(const History& history, std::size_t place) {
  using enum HistoryStep::Kind;
  const HistoryStep& step = *history[place];
  if (step.kind == kPause) return false;
  const auto later = std::span(history).subspan(place + 1);
  if (step.kind == kDraw) {
    return std::ranges::none_of(later, [&](const HistoryStep* each) {
      return each->wipes.color ||
             (each->wipes != Planes{} && step.state.color_mask == ColorMask::kNone);
    });
  }
  const auto acts = [](const HistoryStep* each) { return each->kind != kPause; };
  const auto next = std::ranges::find_if(later, acts);
  if (next != later.end() && (*next)->name == "untested" && later.back()->wipes != Planes{})
    return false;
  const auto last =
      std::find_if(history.rend() - static_cast<std::ptrdiff_t>(place), history.rend(), acts);
  return last != history.rend() && (*last)->kind == kDraw &&
         (next == later.end() || (*next)->kind == kDraw);
}

// The sheet's captures, if the step at the place in each history is lost, or is a draw that tests
// and masks nothing.
Captures WithStepSpoilt(const HistorySheet& sheet, std::size_t place, bool lost) {
  std::vector<History> histories = sheet.histories;
  std::vector<HistoryStep> spoilt(histories.size());
  for (std::size_t i = 0; i < histories.size(); ++i) {
    if (place >= histories[i].size() || histories[i][place]->kind == HistoryStep::Kind::kPause)
      continue;
    const HistoryStep& step = spoilt[i] = *histories[i][place];
    spoilt[i].play = [lost, draws = step.kind == HistoryStep::Kind::kDraw](Stage& stage) {
      if (draws) stage.DrawCells(lost ? State{.color_mask = ColorMask::kNone} : State{});
    };
    histories[i][place] = &spoilt[i];
  }
  return Rasterize(FrameOfHistories(sheet.staging, histories));
}

// A draw that rightly leaves nothing, as one that never passes, shows once it is let through.
std::vector<std::string> HiddenSteps(const HistorySheet& sheet, const PermittedSheet& permitted) {
  std::vector<std::string> hidden;
  const std::size_t longest = std::ranges::max(sheet.histories, {}, &History::size).size();
  for (std::size_t place = 0; place < longest; ++place) {
    const Captures lost = WithStepSpoilt(sheet, place, /*lost=*/true);
    std::optional<Captures> let_through;
    for (int number = 0; const History& history : sheet.histories) {
      const int i = number++;
      if (place >= history.size() || !MustShow(history, place) || permitted.Rejects(lost, i))
        continue;
      if (!let_through) let_through = WithStepSpoilt(sheet, place, /*lost=*/false);
      if (!permitted.Rejects(*let_through, i))
        hidden.push_back(NameOf(history) + ": step " + std::to_string(place));
    }
  }
  return hidden;
}

TEST(Histories, AreValidLeaveNoDoubtAndShowEachStep) {
  for (const HistorySheet& sheet : HistorySheets()) {
    const Frame frame = FrameOfHistories(sheet.staging, sheet.histories);
    ASSERT_NO_THROW(Validate(frame)) << sheet.name;
    EXPECT_LT(frame.commands.size(), 2000) << sheet.name;
    const PermittedSheet permitted(sheet, frame);
    EXPECT_FALSE(permitted.HasDoubt()) << sheet.name;
    EXPECT_THAT(HiddenSteps(sheet, permitted), IsEmpty()) << sheet.name;
  }
}

}  // namespace
}  // namespace gnomon
