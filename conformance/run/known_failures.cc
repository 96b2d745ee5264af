#include "conformance/run/known_failures.h"

#include <set>

#include "conformance/device/identity.h"
#include "reference/base/files.h"
#include "reference/base/text_lines.h"

namespace gnomon {

namespace fs = std::filesystem;

std::optional<Baseline> KnownFailures(const fs::path& folder, const DeviceInfo& device) {
  constexpr std::string_view kKey = "# device:";
  std::error_code absent;
  const std::set<fs::path> paths(fs::directory_iterator(folder, absent), fs::directory_iterator());
  for (const fs::path& path : paths) {
    if (path.extension() != ".txt") continue;
    const std::string text = ReadFile(path);
    for (const std::string_view line : SplitLines(text)) {
      if (line.starts_with(kKey) && Matches(device, std::string(Trim(line.substr(kKey.size()))))) {
        return Baseline(path, text);
      }
    }
  }
  return std::nullopt;
}

}  // namespace gnomon
