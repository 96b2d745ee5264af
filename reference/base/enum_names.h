#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace gnomon {

// An enumeration gets its names, as files and messages spell them, from an overload beside it:
//   constexpr auto NamesOf(Filter) { return Names("nearest", "bilinear"); }
// They are in the order of the enumerators, which count from 0.
template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> Names(Text... names) {
  return {names...};
}

template <class Enum>
concept NamedEnum = requires(Enum value) { NamesOf(value); };

template <NamedEnum Enum>
constexpr std::string_view NameOf(Enum value) {
  return NamesOf(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr auto ValuesOf() {
  std::array<Enum, NamesOf(Enum{}).size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

template <NamedEnum Enum>
constexpr std::optional<Enum> FromName(std::string_view name) {
  for (const Enum value : ValuesOf<Enum>()) {
    if (NameOf(value) == name) return value;
  }
  return std::nullopt;
}

}  // namespace gnomon
