// One row of the covering array behind the pairwise cases.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "conformance/cases/fields/settings.h"
#include "reference/lattice/builder.h"

namespace gnomon {

// The subsets of colour, depth and stencil that a whole clear may have.
inline constexpr int kWholeClears = 7;

struct PairRow {
  std::array<std::uint8_t, kFieldCount> choices{};  // For each field, a place in SettingsOf.
  std::uint8_t whole_clear = 0;
  std::uint8_t clear_depth = 0;  // 0 is before the probe and 1 behind it.

  // A digit for each of the above.
  static PairRow Parse(std::string_view digits);
  std::string Digits() const;

  const Setting& SettingOf(Field field) const { return SettingsOf(field)[choices[field]]; }
  State ToState() const;
};

// Where a row's two kinds of probe are among the frame's commands.
struct RowDraws {
  std::size_t after_whole_clear = 0;
  std::size_t first = 0;  // Straight after the background. Clears and breaks part the later ones.
};

// Draws the row's probes. The builder has been through PrepareProbes.
RowDraws DrawRow(FrameBuilder& b, const PairRow& row);

struct StoredRow {
  std::string_view tier;  // Names the capabilities that the row may need.
  std::string_view digits;
};

// What make_pair_rows wrote.
std::span<const StoredRow> StoredRows();

}  // namespace gnomon
