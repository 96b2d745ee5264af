#include "conformance/run/known_failures.h"

#include <fnmatch.h>

#include <set>

#include "conformance/run/device/identity.h"
#include "reference/base/files.h"
#include "reference/base/text_lines.h"

namespace gnomon {

namespace fs = std::filesystem;

std::optional<Baseline> KnownFailures(const fs::path& folder, const DeviceInfo& device) {
  constexpr std::string_view kKey = "# device:";
  std::error_code absent;
  const std::set<fs::path> paths(fs::directory_iterator(folder, absent), fs::directory_iterator());
  for (const fs::path& path : paths) {
    if (fnmatch("*.txt", path.c_str(), FNM_CASEFOLD) != 0) continue;
    const std::string text = ReadTextFile(path, kBaselineLimit);
    for (const std::string_view line : SplitLines(text)) {
      if (!line.starts_with(kKey)) continue;
      const std::string pattern(Trim(line.substr(kKey.size())));
      if (InFile(path, [&] { return Matches(device, pattern); })) return Baseline(path, text);
    }
  }
  return std::nullopt;
}

}  // namespace gnomon
