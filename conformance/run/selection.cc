#include "conformance/run/selection.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <utility>

#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

bool Matches(const std::string& glob, const Case& each) {
  return fnmatch(glob.c_str(), each.name.c_str(), 0) == 0;
}

bool NamesFile(const std::string& argument) {
  return fnmatch("*.json", argument.c_str(), FNM_CASEFOLD) == 0;
}

// A name is a line of a baseline and an argument of the command that repeats the case, so it must
// not start like a comment or an option.
std::string NameOfFile(const std::string& path) {
  if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; })) {
    throw InputError(fmt::format("{:?}: a case's path cannot hold a control character", path));
  }
  return path.find_first_of("#- ") == 0 ? "./" + path : path;
}

Case CaseOfFile(const std::string& name) {
  std::string purpose;
  if (IsFrameFile(name)) {
    ReadFrameFile(name);
  } else {
    purpose = ReadScene(name).description;
  }
  return {.name = name, .purpose = purpose, .build = [name] { return FrameOfFile(name); }};
}

}  // namespace

std::vector<Case> MatchCases(std::vector<Case> catalogue, const std::vector<std::string>& globs) {
  if (globs.empty()) return catalogue;
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(catalogue, [&](const Case& each) { return Matches(glob, each); })) {
      throw InputError(fmt::format("no case matches \"{}\"; `gnomon list` gives the names", glob));
    }
  }
  std::erase_if(catalogue, [&](const Case& each) {
    return std::ranges::none_of(globs, [&](const auto& glob) { return Matches(glob, each); });
  });
  return catalogue;
}

Selection Select(std::vector<Case> catalogue, const std::vector<std::string>& arguments) {
  Selection selection;
  std::vector<std::string> globs;
  std::set<std::string> seen;
  for (const std::string& argument : arguments) {
    if (!NamesFile(argument)) {
      globs.push_back(argument);
    } else if (const std::string name = NameOfFile(argument); seen.insert(name).second) {
      selection.files.push_back(CaseOfFile(name));
    }
  }
  if (!globs.empty() || arguments.empty()) {
    selection.stored = MatchCases(std::move(catalogue), globs);
  }
  return selection;
}

Frame FrameOfFile(const std::filesystem::path& path) {
  if (IsFrameFile(path)) return ReadFrameFile(path);
  const Scene scene = ReadScene(path);
  try {
    return RenderFrame(scene);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gnomon
