// The fields of State by number, for code that treats them all alike.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "reference/frame/state_fields.h"

namespace gnomon {

// A place in ForEachField's order. It serves as an index, but no other number serves as it.
enum Field : std::uint8_t {};

inline constexpr std::size_t kFieldCount = [] {
  std::size_t count = 0;
  ForEachField([&](const char* /*name*/) { ++count; });
  return count;
}();

inline constexpr auto kFields = [] {
  std::array<Field, kFieldCount> fields{};
  for (std::size_t i = 0; i < kFieldCount; ++i) fields[i] = static_cast<Field>(i);
  return fields;
}();

using FieldSet = std::bitset<kFieldCount>;

// The fields of version 1 of the wire format. The set never grows, so a fast path that lists what
// it accepts can start from it, and leave any later field to the general path.
inline constexpr FieldSet kVersion1Fields{(std::uint64_t{1} << 54) - 1};

const FieldDescriptor& DescriptorOf(Field field);
inline std::string_view FieldName(Field field) { return DescriptorOf(field).name; }
std::optional<Field> FieldNamed(std::string_view name);

// The same field of the other stencil face, if it is a face's.
std::optional<Field> OnOtherFace(Field field);

FieldSet Differences(const State& a, const State& b);
void CopyField(Field field, const State& from, State& to);

// Whether every field outside the set has its default.
bool UsesOnly(const FieldSet& accepted, const State& state);

}  // namespace gnomon
