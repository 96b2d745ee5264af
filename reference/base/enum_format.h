// Lets fmt print an enumerator by its name.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "reference/base/enum_names.h"

template <gnomon::NamedEnum Enum>
struct fmt::formatter<Enum> : fmt::formatter<std::string_view> {
  auto format(Enum value, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(gnomon::NameOf(value), context);
  }
};
