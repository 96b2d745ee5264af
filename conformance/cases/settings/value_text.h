// A value of a field or a command, as it stands after the = of a setting.
#pragma once

#include <fmt/ranges.h>

#include <string>
#include <type_traits>

#include "reference/base/enum_format.h"
#include "reference/frame/state.h"

namespace gnomon {

template <class Value>
std::string TextOf(const Value& value) {
  if constexpr (std::is_enum_v<Value> && !NamedEnum<Value>) {
    return fmt::to_string(static_cast<int>(value));
  } else {
    return fmt::format("{}", value);
  }
}

inline std::string TextOf(const Rect& rect) {
  return fmt::format("{}x{}+{}+{}", rect.width, rect.height, rect.x, rect.y);
}

inline std::string TextOf(ColorMask mask) {
  std::string channels;
  for (int c = 0; c < 4; ++c) {
    if (Writes(mask, c)) channels += "rgba"[c];
  }
  return channels.empty() ? "none" : channels;
}

template <class Value, std::size_t Size>
std::string TextOf(const std::array<Value, Size>& values) {
  return fmt::format("{}", fmt::join(values, ","));
}

inline std::string TextOf(const Fetch& fetch) {
  return fmt::format("{}:{}", fetch.plane, fetch.use);
}

template <class Value>
std::string TextOf(const std::optional<Value>& value) {
  return value ? TextOf(*value) : "none";
}

}  // namespace gnomon
