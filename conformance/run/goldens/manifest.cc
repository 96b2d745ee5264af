#include "conformance/run/goldens/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>
#include <string_view>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

constexpr std::string_view kHeader = "gnomon goldens version 1";
constexpr std::string_view kHeaderOfScenes = "gnomon goldens of scenes version 1";
constexpr std::string_view kScenesKey = "scenes ";

// Names become paths of files that an update may remove, so none may lead out of the folder.
bool IsName(std::string_view text) {
  return !text.starts_with('.') && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  });
}

bool IsPathBelow(const std::filesystem::path& path) {
  return !path.has_root_path() && path.has_filename() &&
         path.string().find('\0') == std::string::npos &&
         std::ranges::none_of(path,
                              [](const auto& part) { return part.string().starts_with('.'); });
}

std::string Escaped(std::string_view name) {
  std::string text;
  for (const unsigned char c : name) {
    text += c <= ' ' || c == '%' ? fmt::format("%{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return text;
}

std::string Unescaped(std::string_view text) {
  std::string name;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto c = static_cast<unsigned char>(text[i]);
    const std::string_view digits = text.substr(i + 1, 2);
    if (c == '%') i += std::from_chars(digits.begin(), digits.end(), c, 16).ptr - digits.begin();
    name += static_cast<char>(c);
  }
  return name;
}

bool IsHash(std::string_view text) {
  return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

Manifest ReadManifest(const std::filesystem::path& path) {
  const std::string text = ReadTextFile(path, {"a manifest", 64});
  const std::vector<std::string_view> lines = SplitLines(text);
  const auto error = [&](std::size_t index, std::string_view cause) {
    return InputError(fmt::format("{}:{}: {}", path.string(), index + 1, cause));
  };
  std::size_t next = 0;
  const auto take_line = [&] {
    while (next < lines.size() && Trim(lines[next]).empty()) ++next;
    return ++next <= lines.size() ? Trim(lines[next - 1]) : "";
  };
  Manifest manifest;
  const std::string_view header = take_line();
  if (header.empty()) throw InputError(path.string() + ": the file is empty");
  if (header == kHeaderOfScenes) {
    const std::string_view line = take_line();
    if (!line.starts_with(kScenesKey))
      throw error(next - 1, R"(expected "scenes" and their folder)");
    manifest.scenes = Unescaped(Trim(line.substr(kScenesKey.size())));
  } else if (header != kHeader) {
    throw error(next - 1,
                fmt::format(R"(expected "{}" or "{}", the only formats that this gnomon reads)",
                            kHeader, kHeaderOfScenes));
  }

  for (std::size_t i = next; i < lines.size(); ++i) {
    std::istringstream words{std::string(lines[i])};
    std::string name;
    std::string key;
    std::string hash;
    std::string rest;
    if (!(words >> name)) continue;
    words >> key >> hash >> rest;
    if (manifest.scenes) name = Unescaped(name);
    if (!(manifest.scenes ? IsPathBelow(name) : IsName(name)) || !IsName(key) || !IsHash(hash) ||
        !rest.empty()) {
      throw error(i, "expected a case, \"frame\" or a plane, and a hash of 16 hexadecimal digits");
    }
    GoldenHashes& hashes = manifest.cases[name];
    std::string& slot = key == "frame" ? hashes.frame : hashes.planes[key];
    if (!slot.empty()) throw error(i, fmt::format("{} {} is listed twice", name, key));
    slot = hash;
  }
  return manifest;
}

std::string FormatManifest(const Manifest& manifest) {
  std::string text = manifest.scenes ? fmt::format("{}\n{}{}\n", kHeaderOfScenes, kScenesKey,
                                                   Escaped(*manifest.scenes))
                                     : fmt::format("{}\n", kHeader);
  for (const auto& [name, hashes] : manifest.cases) {
    text += fmt::format("\n{} frame {}\n", Escaped(name), hashes.frame);
    for (const auto& [plane, hash] : hashes.planes) {
      text += fmt::format("{} {} {}\n", Escaped(name), plane, hash);
    }
  }
  return text;
}

}  // namespace gnomon
