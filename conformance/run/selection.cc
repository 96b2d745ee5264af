#include "conformance/run/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

#include "conformance/os/glob.h"
#include "conformance/run/output/output.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/paths.h"
#include "reference/base/spelling.h"
#include "reference/mesh/mesh_file.h"
#include "reference/render/render.h"
#include "reference/scene/fitted_scene.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

bool MatchesAny(const std::string& glob, const std::vector<Case>& catalogue) {
  return std::ranges::any_of(catalogue,
                             [&](const Case& each) { return GlobMatches(glob, each.name); });
}

// Globs that match a case, and are near one that does not.
std::vector<std::string> GlobsNear(const std::string& glob, const std::vector<Case>& catalogue) {
  for (const std::string& wider : {glob + ".*", glob + "*", "*" + glob + "*"}) {
    if (MatchesAny(wider, catalogue)) return {wider};
  }
  std::set<std::string> known;
  for (const Case& each : catalogue) {
    const std::string& name = each.name;
    known.insert(name);
    for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
      known.insert(name.substr(0, dot) + ".*");
    }
  }
  const std::vector<std::string> names(known.begin(), known.end());
  const std::vector<std::string> near = NearNames(glob, names);
  return near.empty() ? NearNames(glob + ".*", names) : near;
}

bool IsNamedJson(const fs::path& path) { return ExtensionOf(path) == ".json"; }

// Links to folders are not followed, as they may form a loop.
void FindSceneFiles(const fs::path& folder, std::set<fs::path>& written,
                    std::vector<std::string>& names) {
  // gnomon's own files are no scenes, though the user's may lie beside them.
  for (const auto& [name, command] : ReadWrittenFiles(folder)) written.insert(folder / name);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.') || written.contains(entry.path()))
      continue;
    if (!entry.is_directory()) {
      if (IsNamedJson(entry.path())) names.push_back(NameOfFile(entry.path().string()));
    } else if (!entry.is_symlink()) {
      FindSceneFiles(entry.path(), written, names);
    }
  }
}

Case CaseOfFile(const std::string& name, Origin origin) {
  std::string purpose;
  if (HoldsFrame(name)) {
    ReadFrameFile(name);
  } else {
    purpose = ReadScene(name).description;
  }
  return {.name = name,
          .purpose = purpose,
          .build = [name] { return FrameOfFile(name); },
          .origin = origin};
}

}  // namespace

std::vector<Case> MatchCases(std::vector<Case> catalogue, const std::vector<std::string>& globs) {
  if (globs.empty()) return catalogue;
  for (const std::string& glob : globs) {
    if (!MatchesAny(glob, catalogue)) {
      throw InputError(
          fmt::format("no case matches \"{}\"; {}", glob,
                      DidYouMean(GlobsNear(glob, catalogue), "`gnomon list` gives the names")));
    }
  }
  std::erase_if(catalogue, [&](const Case& each) {
    return std::ranges::none_of(globs,
                                [&](const auto& glob) { return GlobMatches(glob, each.name); });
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
  return (path.find_first_of("#- ") == 0 ? "./" : "") + WithSlashes(path);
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

std::vector<Case> Select(std::vector<Case> catalogue, const std::vector<std::string>& arguments) {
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
    } else if (WithSlashes(argument).find('/') != std::string::npos) {
      throw InputError(argument + ": is neither a folder, a .json file nor a model");
    } else {
      globs.push_back(argument);
    }
  }
  std::vector<Case> cases;
  if (!globs.empty() || arguments.empty()) cases = MatchCases(std::move(catalogue), globs);
  std::set<std::string> seen;
  const auto add = [&](const std::vector<std::string>& names, Origin origin) {
    for (const std::string& name : names) {
      if (seen.insert(name).second) cases.push_back(CaseOfFile(name, origin));
    }
  };
  add(in_folders, Origin::kFolder);
  add(files, Origin::kFile);
  return cases;
}

bool HoldsFrame(const std::filesystem::path& path) {
  return !IsModelFile(path) && IsFrameFile(path);
}

Frame FrameOfFile(const std::filesystem::path& path) {
  if (HoldsFrame(path)) return ReadFrameFile(path);
  const Scene scene = ReadScene(path);
  return InFile(path, [&] { return RenderFrame(scene); });
}

}  // namespace gnomon
