// A setting is one field of State with one value. The pairwise cases combine settings, and a
// generated fault may wait for one.
#pragma once

#include <bitset>
#include <span>
#include <string>

#include "conformance/cases/fields/fields.h"

namespace gnomon {

struct Setting {
  std::size_t index = 0;  // In Settings().
  Field field = 0;
  State holder{};      // The default state but for this field.
  std::string text{};  // Such as "depth.compare=less".
  FieldSet hides{};    // The other fields on which no result can depend while it holds.
};

using SettingSet = std::bitset<192>;

// Every value of each switch and enumeration, and two or three of each number, in order of field.
// Buffers, textures and rectangles are those of a probe's frame.
std::span<const Setting> Settings();
std::span<const Setting> SettingsOf(Field field);

SettingSet SettingsIn(const State& state);

// The fields that one of the settings hides.
FieldSet HiddenBy(const SettingSet& settings);

}  // namespace gnomon
