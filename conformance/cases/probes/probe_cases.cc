// The cases that are made of probes: each field changed alone, and all settings pairwise.
#include <algorithm>

#include "conformance/cases/lattice/case_list.h"
#include "conformance/cases/probes/pair_row.h"

namespace gnomon {
namespace {

constexpr TargetSize kSize{kProbeTargetSide, kProbeTargetSide};

struct Step {
  State state;
  std::optional<Command> interruption{};  // Before the probe.
};

// Through the field's values and back. The one in the middle, which is not the default, is held
// across each interruption.
std::vector<Step> StepsOf(Field field) {
  std::vector<Step> up;
  for (const Setting& setting : SettingsOf(field)) {
    up.push_back({StateShowing(field)});
    CopyField(field, setting.holder, up.back().state);
  }
  if (!Differences(up.back().state, {})[field]) std::swap(up.front(), up.back());
  std::vector<Step> steps = up;
  for (const Command& interruption :
       std::initializer_list<Command>{Within(kSpareRect, kClearAll), BreakPass{}, SpareUpdate(),
                                      Capture{"held", kStencilPlane}, EndFrame{}}) {
    steps.push_back({up.back().state, interruption});
  }
  steps.insert(steps.end(), up.rbegin() + 1, up.rend());
  return steps;
}

void DrawSteps(FrameBuilder& b, std::span<const Step> steps) {
  PrepareProbes(b);
  for (const Step& step : steps) ProvideFor(b, step.state);
  for (int part = 0;; ++part) {
    const std::span<const Step> now = steps.first(std::min<std::size_t>(steps.size(), kProbeTiles));
    std::vector<State> states;
    for (const Step& step : now) states.push_back(step.state);
    LayBackground(b, states);
    for (int tile = 0; const Step& step : now) {
      if (step.interruption && tile > 0) b.Add(*step.interruption);
      b.state = step.state;
      b.Add(StoreProbe(b, tile++));
    }
    RevealProbeDepth(b);
    if (now.size() == steps.size()) return;
    b.CaptureSamples({fmt::format("part-{}", part), kAllPlanes});
    // The last step is drawn again, so that the next one follows it.
    steps = steps.subspan(now.size() - 1);
  }
}

void AddRows(CaseList& list, std::string_view name, const std::vector<PairRow>& rows) {
  list.Add(fmt::format("pairs.{}", name),
           "Settings meet in pairs, and hold across clears, a pass break and a buffer update.",
           kSize, [rows](FrameBuilder& b) {
             PrepareProbes(b);
             for (const PairRow& row : rows) ProvideFor(b, row.ToState());
             for (std::size_t i = 0; i < rows.size(); ++i) {
               if (i > 0) b.CaptureSamples({fmt::format("row-{}", i - 1), kAllPlanes});
               DrawRow(b, rows[i]);
             }
           });
}

}  // namespace

void AddProbeCases(CaseList& list) {
  for (const Field field : kFields) {
    if (SettingsOf(field).size() == 1) continue;  // No probe can show it.
    list.Add(fmt::format("alone.{}", FieldName(field)),
             fmt::format("{} changes alone between draws, and holds across each interruption.",
                         FieldName(field)),
             kSize, [field](FrameBuilder& b) { DrawSteps(b, StepsOf(field)); });
  }
  for (const auto& [name, rows] : StoredRows()) AddRows(list, name, rows);
}

}  // namespace gnomon
