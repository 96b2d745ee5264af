#include "conformance/cases/probes/pair_row.h"

#include <vector>

#include "conformance/cases/lattice/stock.h"
#include "conformance/cases/probes/probe.h"

namespace gnomon {

PairRow PairRow::Parse(std::string_view digits) {
  const auto digit = [&](std::size_t at) { return static_cast<std::uint8_t>(digits.at(at) - '0'); };
  PairRow row{.whole_clear = digit(kFieldCount), .clear_depth = digit(kFieldCount + 1)};
  for (Field field = 0; field < kFieldCount; ++field) row.choices[field] = digit(field);
  return row;
}

std::string PairRow::Digits() const {
  std::string digits;
  for (const std::uint8_t choice : choices) digits += std::to_string(choice);
  return digits + std::to_string(whole_clear) + std::to_string(clear_depth);
}

State PairRow::ToState() const {
  State state;
  for (Field field = 0; field < kFieldCount; ++field)
    CopyField(field, SettingOf(field).holder, state);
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

std::span<const StoredRow> StoredRows() {
  static constexpr auto kRows = std::to_array<StoredRow>({
#include "conformance/cases/probes/pair_rows.inc"
  });
  return kRows;
}

}  // namespace gnomon
