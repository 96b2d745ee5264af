#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

#include "reference/base/enum_names.h"

namespace gnomon {

// The N of `--device N`, or none if the name is no number.
inline std::optional<unsigned> DeviceNumber(std::string_view name) {
  unsigned number = 0;
  const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc{} || stop != name.data() + name.size()) return std::nullopt;
  return number;
}

// For an API that does not say. A layer such as zink, ANGLE or DXVK passes on the name of what it
// runs on.
inline bool IsSoftwareRenderer(std::string_view renderer) {
  constexpr auto kNames =
      Names("llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer", "Microsoft Basic Render");
  return std::ranges::any_of(
      kNames, [&](std::string_view name) { return renderer.find(name) != std::string_view::npos; });
}

}  // namespace gnomon
