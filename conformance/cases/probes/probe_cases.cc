// The cases that are made of probes: each field changed alone, and all settings pairwise.
#include <algorithm>
#include <map>

#include "conformance/cases/lattice/case_list.h"
#include "conformance/cases/lattice/stock.h"
#include "conformance/cases/probes/pair_row.h"
#include "conformance/cases/probes/probe.h"

namespace gnomon {
namespace {

constexpr TargetSize kSize{kProbeTargetSide, kProbeTargetSide};

// A state in which the field shows, and which needs no capability that the field does not.
State Showing(std::string_view name) {
  using enum StencilOp;
  State state = PairRow{}.ToState();
  state.depth.test = state.depth.write = state.stencil.test = true;
  state.depth.compare = name == "depth.bias_slope" ? Compare::kLessEqual : Compare::kLess;
  state.stencil.front = {Compare::kLessEqual, kIncrementWrap, kDecrementWrap, kInvert, 0x95};
  state.stencil.back = {Compare::kGreater, kInvert, kIncrementWrap, kDecrementWrap, 0x95};
  state.stencil.two_sided = name.starts_with("stencil.back.");
  state.scissor_test = name == "scissor";
  state.depth.bounds_test = name.starts_with("depth.bounds");
  if (name == "depth.bounds_test") state.depth.bounds_min = 0.35F;
  if (name == "front_face") state.cull = CullMode::kBack;
  if (name == "alpha.reference") state.alpha.compare = Compare::kGreater;
  state.shader = name == "light" ? Shader::kExtrude : Shader::kTwoTextures;
  if (name == "color") state.shader = Shader::kFlat;
  return state;
}

struct Step {
  State state;
  std::optional<Command> interruption{};  // Before the probe.
};

// Through the field's values and back. The one in the middle, which is not the default, is held
// across each interruption.
std::vector<Step> StepsOf(Field field) {
  std::vector<Step> up;
  for (const Setting& setting : SettingsOf(field)) {
    up.push_back({Showing(FieldName(field))});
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
    b.Add(Capture{fmt::format("part-{}", part), kAllPlanes});
    // The last step is drawn again, so that the next one follows it.
    steps = steps.subspan(now.size() - 1);
  }
}

void AddRows(CaseList& list, std::string_view tier, std::size_t number,
             const std::vector<PairRow>& rows) {
  list.Add(fmt::format("pairs.{}.{:02}", tier, number),
           "Settings meet in pairs, and hold across clears, a pass break and a buffer update.",
           kSize, [rows](FrameBuilder& b) {
             PrepareProbes(b);
             for (std::size_t i = 0; i < rows.size(); ++i) {
               if (i > 0) b.Add(Capture{fmt::format("row-{}", i - 1), kAllPlanes});
               DrawRow(b, rows[i]);
             }
           });
}

}  // namespace

void AddProbeCases(CaseList& list) {
  for (Field field = 0; field < kFieldCount; ++field) {
    list.Add(fmt::format("alone.{}", FieldName(field)),
             fmt::format("{} changes alone between draws, and holds across each interruption.",
                         FieldName(field)),
             kSize, [field](FrameBuilder& b) { DrawSteps(b, StepsOf(field)); });
  }
  constexpr std::size_t kRowsInACase = 4;
  std::map<std::string_view, std::vector<std::vector<PairRow>>> tiers;
  for (const StoredRow& row : StoredRows()) {
    auto& cases = tiers[row.tier];
    if (cases.empty() || cases.back().size() == kRowsInACase) cases.emplace_back();
    cases.back().push_back(PairRow::Parse(row.digits));
  }
  for (const auto& [tier, cases] : tiers) {
    for (std::size_t i = 0; i < cases.size(); ++i) AddRows(list, tier, i, cases[i]);
  }
}

}  // namespace gnomon
