#include "conformance/cases/probes/pair_row.h"

#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "conformance/cases/lattice/case_list.h"

namespace gnomon {

State PairRow::ToState() const {
  State state;
  for (const Field field : kFields) CopyField(field, SettingOf(field).holder, state);
  return state;
}

RowDraws DrawRow(FrameBuilder& b, const PairRow& row) {
  const std::vector<State> states(kProbeTiles, row.ToState());
  const Clear clear{.color = Tint(1), .depth = row.clear_depth == 0 ? 0.3F : 0.7F, .stencil = 0x95};
  const auto probe = [&](int tile) {
    b.state = states[tile];
    b.Add(StoreProbe(b, tile));
    return b.frame().commands.size() - 1;
  };
  RowDraws draws;

  // A whole clear wipes the background, so it comes first, and the last tile keeps its result.
  LayBackground(b, states);
  probe(kProbeTiles - 1);
  b.Add(Only(row.whole_clear + 1, clear));
  draws.after_whole_clear = probe(kProbeTiles - 1);

  LayBackground(b, std::span(states).first(kProbeTiles - 1));
  draws.first = probe(0);
  const Clear spare = Within(kSpareRect, clear);
  for (int tile = 1; const Command& interruption : std::initializer_list<Command>{
                         Only(1, spare), Only(2, spare), Masked(0x3c, Only(4, spare)), spare,
                         BreakPass{}, SpareUpdate()}) {
    b.Add(interruption);
    probe(tile++);
  }
  RevealProbeDepth(b);
  return draws;
}

State StateShowing(Field field) {
  using enum StencilOp;
  State state = PairRow{}.ToState();
  state.depth.test = state.depth.write = state.stencil.test = true;
  state.depth.compare = Compare::kLess;
  state.stencil.front = {Compare::kLessEqual, kIncrementWrap, kDecrementWrap, kInvert, 0x95};
  state.stencil.back = {Compare::kGreater, kInvert, kIncrementWrap, kDecrementWrap, 0x95};
  state.shader = Shader::kTwoTextures;
  for (const Setting* setting : SettingsNamed(DescriptorOf(field).shown_by)) {
    CopyField(setting->field, setting->holder, state);
  }
  return state;
}

// A line named "fields" names the digits of the rows below it. Other fields have their first value.
std::map<std::string_view, std::vector<PairRow>> StoredRows() {
  static constexpr auto kLines = std::to_array<std::array<const char*, 2>>({
#include "conformance/cases/probes/pair_rows.inc"
  });
  std::map<std::string_view, std::vector<PairRow>> cases;
  std::vector<Field> fields;
  for (const auto& [name, text] : kLines) {
    if (name == std::string_view("fields")) {
      fields.clear();
      std::istringstream words(text);
      for (std::string word; words >> word;) fields.push_back(FieldNamed(word).value());
      continue;
    }
    const char* digit = text;
    const auto next = [&] { return static_cast<std::uint8_t>(kChoiceDigits.find(*digit++)); };
    PairRow& row = cases[name].emplace_back();
    for (const Field field : fields) row.choices[field] = next();
    row.whole_clear = next();
    row.clear_depth = next();
  }
  return cases;
}

}  // namespace gnomon
