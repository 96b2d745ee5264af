#include "drivers/windows/dll_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace gnomon::windows {
namespace {

using namespace std::string_view_literals;

bool IsVersion(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  return !text.empty() && text.size() <= 64 && text[0] >= '0' && text[0] <= '9' &&
         std::ranges::all_of(text, [](char each) { return each > ' ' && each <= '~'; });
}

}  // namespace

// FNV-1a.
std::string Fingerprint(std::span<const std::string> files) {
  std::uint32_t hash = 2166136261;
  for (const std::string& file : files) {
    for (const unsigned char byte : file) hash = (hash ^ byte) * 16777619;
  }
  return fmt::format("{:08x}", hash);
}

std::string DxvkVersionIn(std::string_view file) {
  constexpr std::string_view kLabel = "\0DXVK: \0"sv;
  const std::size_t start =
      file.find_first_not_of('\0', std::min(file.find(kLabel), file.size()) + kLabel.size());
  if (start == std::string_view::npos) return "";
  const std::string_view text = file.substr(start, file.find('\0', start) - start);
  return IsVersion(text) ? std::string(text) : "";
}

}  // namespace gnomon::windows
