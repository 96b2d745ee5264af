#include "reference/mesh/format_guards.h"

#include <string_view>

namespace gnomon {

std::string GuardFormat(const std::filesystem::path& /*path*/, std::string bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

}  // namespace gnomon
