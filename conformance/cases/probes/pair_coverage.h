// What the pairwise rows must show, and which of it the judge really sees in a row.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "conformance/cases/probes/pair_row.h"

namespace gnomon {

// A setting shows in a draw if the judge fails the frame when that draw alone gets the default
// value in its place, or the value of the draw before it; or, if it equals both, another.
struct Shown {
  FieldSet first{};
  FieldSet after_whole_clear{};
  FieldSet apart_from_other_face{};  // Shown too against the other face's value.
};

class PairCoverage {
 public:
  // Each setting must show beside every setting of another field that does not hide it, and after
  // each whole clear. A face's field must also differ from the other face's beside each.
  PairCoverage();

  // Looks only for what is still missing. A row that leaves a pixel free shows nothing.
  Shown Examine(const PairRow& row) const;

  // How much of what is missing the row would cover.
  std::size_t Gain(const PairRow& row, const Shown& shown) const;
  void Cover(const PairRow& row, const Shown& shown);

  std::vector<std::string> Missing() const;

  // For each setting, those that it has yet to show beside. A search may strike out what it cannot
  // reach.
  std::vector<SettingSet> beside;
  std::array<SettingSet, kWholeClears> after_clear{};
  std::array<SettingSet, kFieldCount> apart{};
};

}  // namespace gnomon
