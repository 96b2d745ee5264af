#pragma once

#include <map>
#include <string>

#include "reference/frame/capabilities.h"

namespace gnomon {

// What a driver says of the device that it opened.
struct DeviceInfo {
  std::string renderer{};
  std::string driver_version{};
  std::string library{};  // The path of the graphics library that was really loaded.
  bool software = false;
  std::string wine{};       // Wine's version, if the driver runs under it.
  bool bit_planes = false;  // Stencil is read by drawing its bits, as no direct way works.
  DeviceProfile profile{};
  friend bool operator==(const DeviceInfo&, const DeviceInfo&) = default;
};

// One run of a frame: the seconds spent in the spans of each Marker name.
using SpanSeconds = std::map<std::string, double>;

}  // namespace gnomon
