// The fields of State by number, for code that treats them all alike.
#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "reference/frame/state_fields.h"

namespace gnomon {

// A place in ForEachField's order.
using Field = std::size_t;

inline constexpr std::size_t kFieldCount = [] {
  std::size_t count = 0;
  ForEachField([&](const char* /*name*/) { ++count; });
  return count;
}();

using FieldSet = std::bitset<kFieldCount>;

std::string_view FieldName(Field field);
std::optional<Field> FieldNamed(std::string_view name);

// The same field of the other stencil face, if it is a face's.
std::optional<Field> OnOtherFace(Field field);

FieldSet Differences(const State& a, const State& b);
void CopyField(Field field, const State& from, State& to);

// Such as "depth.compare=less".
std::string FieldText(Field field, const State& state);

}  // namespace gnomon
