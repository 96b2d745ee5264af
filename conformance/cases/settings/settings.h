// A setting is one field of State with one value. The pairwise cases combine settings, and a
// generated fault may wait for one.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/frame/fields.h"

namespace gnomon {

struct Setting {
  std::size_t index = 0;  // In Settings().
  Field field{};
  State holder{};      // The default state but for this field.
  std::string text{};  // Such as "depth.compare=less".
  FieldSet hides{};    // The other fields on which no result can depend while it holds.
};

template <class Value, class TestValues>
constexpr auto ListOf(const TestValues& values) {
  if constexpr (!std::is_same_v<TestValues, EveryValue>) {
    return values;
  } else if constexpr (std::is_same_v<Value, bool>) {
    return std::array{false, true};
  } else {
    return ValuesOf<Value>();
  }
}

inline constexpr std::size_t kSettingCount = [] {
  std::size_t count = 0;
  const State state;
  ForEachDescriptor(
      [&]<class Value>(const FieldDescriptor& /*descriptor*/, const auto& values,
                       const Value& /*field*/) { count += ListOf<Value>(values).size(); },
      state);
  return count;
}();

using SettingSet = std::bitset<kSettingCount>;

// Such as "depth.compare=less".
std::string FieldText(Field field, const State& state);

// Each field with each of its test values, in order of field.
std::span<const Setting> Settings();
std::span<const Setting> SettingsOf(Field field);

// From their texts, parted by spaces. It throws std::logic_error for one that is no setting.
std::vector<const Setting*> SettingsNamed(const char* texts);

SettingSet SettingsIn(const State& state);

// The fields that one of the settings hides.
FieldSet HiddenBy(const SettingSet& settings);

}  // namespace gnomon
