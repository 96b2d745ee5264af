#include "conformance/run/device/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {

std::string Circumstances(const DeviceInfo& device) {
  std::vector<std::string> parts;
  if (device.software) parts.emplace_back("software renderer");
  if (!device.wine.empty()) parts.push_back("under Wine " + device.wine);
  if (device.bit_planes) parts.emplace_back("stencil read by bit planes");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string Identity(const DeviceInfo& device) {
  const std::string circumstances = Circumstances(device);
  return fmt::format("{}, {}, {}{}{}", device.renderer, device.driver_version, device.library,
                     circumstances.empty() ? "" : ", ", circumstances);
}

bool Matches(const DeviceInfo& device, const std::string& pattern) {
  // std::regex recurses for each character, and a driver may say anything.
  constexpr std::size_t kLongest = 2000;
  try {
    const std::regex expression(pattern);
    return std::regex_search(device.renderer.substr(0, kLongest), expression) ||
           std::regex_search(Identity(device).substr(0, kLongest), expression);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("\"{}\" is no regular expression: {}", pattern, error.what()));
  }
}

}  // namespace gnomon
