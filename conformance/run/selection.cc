#include "conformance/run/selection.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

#include "drivers/protocol/frame_file.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/render/render.h"
#include "reference/scene/fitted_scene.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

bool Matches(const std::string& glob, const Case& each) {
  return fnmatch(glob.c_str(), each.name.c_str(), 0) == 0;
}

bool MatchesAny(const std::string& glob, const std::vector<Case>& catalogue) {
  return std::ranges::any_of(catalogue, [&](const Case& each) { return Matches(glob, each); });
}

bool IsNamedJson(const std::string& argument) {
  return fnmatch("*.json", argument.c_str(), FNM_CASEFOLD) == 0;
}

// An output folder's ledgers list the files that gnomon wrote, each after a hash. Those are no
// scenes, though the user's may lie beside them.
void AddWrittenFiles(const fs::path& folder, std::set<fs::path>& written) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with(".gnomon-") || entry.is_directory()) continue;
    const std::string ledger = ReadFile(entry.path());
    for (const std::string_view line : SplitLines(ledger)) {
      written.insert(folder / line.substr(line.find(' ') + 1));
    }
  }
}

// Links to folders are not followed, as they may form a loop.
void FindSceneFiles(const fs::path& folder, std::set<fs::path>& written,
                    std::vector<std::string>& names) {
  AddWrittenFiles(folder, written);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.') || written.contains(entry.path()))
      continue;
    if (!entry.is_directory()) {
      if (IsNamedJson(entry.path())) names.push_back(NameOfFile(entry.path()));
    } else if (!entry.is_symlink()) {
      FindSceneFiles(entry.path(), written, names);
    }
  }
}

Case CaseOfFile(const std::string& name) {
  std::string purpose;
  if (HoldsFrame(name)) {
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
    if (!MatchesAny(glob, catalogue)) {
      throw InputError(fmt::format("no case matches \"{}\"; `gnomon list` gives the names", glob));
    }
  }
  std::erase_if(catalogue, [&](const Case& each) {
    return std::ranges::none_of(globs, [&](const auto& glob) { return Matches(glob, each); });
  });
  return catalogue;
}

bool NamesFolder(const std::string& argument, const std::vector<Case>& catalogue) {
  std::error_code unknown;
  return fs::is_directory(argument, unknown) && !MatchesAny(argument, catalogue);
}

// A name is a line of a baseline and an argument of the command that repeats the case, so it must
// not start like a comment or an option.
std::string NameOfFile(const std::string& path) {
  if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; })) {
    throw InputError(fmt::format("{:?}: a case's path cannot hold a control character", path));
  }
  return path.find_first_of("#- ") == 0 ? "./" + path : path;
}

std::vector<std::string> SceneFilesIn(const std::string& folder) {
  std::vector<std::string> names;
  try {
    std::set<fs::path> written;
    FindSceneFiles(folder, written, names);
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("{}: cannot read: {}", error.path1().string(), error.code().message()));
  }
  if (names.empty()) throw InputError(folder + ": the folder holds no .json file");
  std::ranges::sort(names);
  return names;
}

Selection Select(std::vector<Case> catalogue, const std::vector<std::string>& arguments) {
  std::vector<std::string> globs;
  std::vector<std::string> in_folders;
  std::vector<std::string> files;
  for (const std::string& argument : arguments) {
    std::error_code unknown;
    if (NamesFolder(argument, catalogue)) {
      std::ranges::move(SceneFilesIn(argument), std::back_inserter(in_folders));
    } else if (IsNamedJson(argument) ||
               (!MatchesAny(argument, catalogue) &&
                (fs::is_regular_file(argument, unknown) || IsModelFile(argument)))) {
      files.push_back(NameOfFile(argument));
    } else if (argument.find('/') != std::string::npos) {
      throw InputError(argument + ": is neither a folder, a .json file nor a model");
    } else {
      globs.push_back(argument);
    }
  }
  Selection selection;
  if (!globs.empty() || arguments.empty()) {
    selection.stored = MatchCases(std::move(catalogue), globs);
  }
  std::set<std::string> seen;
  const auto add = [&](const std::vector<std::string>& names, std::vector<Case>& cases) {
    for (const std::string& name : names) {
      if (seen.insert(name).second) cases.push_back(CaseOfFile(name));
    }
  };
  add(in_folders, selection.stored);
  add(files, selection.files);
  return selection;
}

bool HoldsFrame(const std::filesystem::path& path) {
  return !IsModelFile(path) && IsFrameFile(path);
}

Frame FrameOfFile(const std::filesystem::path& path) {
  if (HoldsFrame(path)) return ReadFrameFile(path);
  const Scene scene = ReadScene(path);
  try {
    return RenderFrame(scene);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gnomon
