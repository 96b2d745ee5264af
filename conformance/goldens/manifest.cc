#include "conformance/goldens/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <string_view>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

constexpr std::string_view kHeader = "gnomon goldens version 1";

// Names become paths of files that an update may remove, so none may lead out of the folder.
bool IsName(std::string_view text) {
  return !text.starts_with('.') && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  });
}

bool IsHash(std::string_view text) {
  return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

Manifest ReadManifest(const std::filesystem::path& path) {
  const std::string text = ReadFile(path);
  const std::vector<std::string_view> lines = SplitLines(text);
  const auto error = [&](std::size_t index, std::string_view cause) {
    return InputError(fmt::format("{}:{}: {}", path.string(), index + 1, cause));
  };
  if (lines.empty() || Trim(lines[0]) != kHeader) {
    throw error(0, fmt::format("expected \"{}\", the only format that this gnomon reads", kHeader));
  }

  Manifest manifest;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    std::istringstream words{std::string(lines[i])};
    std::string name;
    std::string key;
    std::string hash;
    std::string rest;
    if (!(words >> name)) continue;
    words >> key >> hash >> rest;
    if (!IsName(name) || !IsName(key) || !IsHash(hash) || !rest.empty()) {
      throw error(i, "expected a case, \"frame\" or a plane, and a hash of 16 hexadecimal digits");
    }
    std::string& slot = key == "frame" ? manifest[name].frame : manifest[name].planes[key];
    if (!slot.empty()) throw error(i, fmt::format("{} {} is listed twice", name, key));
    slot = hash;
  }
  return manifest;
}

std::string FormatManifest(const Manifest& manifest) {
  std::string text = fmt::format("{}\n", kHeader);
  for (const auto& [name, hashes] : manifest) {
    text += fmt::format("\n{} frame {}\n", name, hashes.frame);
    for (const auto& [plane, hash] : hashes.planes) {
      text += fmt::format("{} {} {}\n", name, plane, hash);
    }
  }
  return text;
}

}  // namespace gnomon
