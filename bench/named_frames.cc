#include "bench/named_frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "conformance/run/data_folder.h"
#include "conformance/run/selection.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// By path: the name of each file.
using NamedFiles = std::vector<std::pair<std::string, std::string>>;

// Folders within gnomon's own are left out.
NamedFiles OwnScenes() {
  NamedFiles files;
  for (const fs::directory_entry& entry : fs::directory_iterator(DataPath("bench/scenes"))) {
    const fs::path& file = entry.path();
    if (file.extension() == ".json") files.emplace_back(file, file.stem());
  }
  std::ranges::sort(files);
  return files;
}

NamedFiles FilesOf(const std::vector<std::string>& arguments) {
  NamedFiles files;
  for (const std::string& argument : arguments) {
    if (std::error_code unknown; !fs::is_directory(argument, unknown)) {
      files.emplace_back(NameOfFile(argument), fs::path(argument).stem());
      continue;
    }
    for (const std::string& file : SceneFilesIn(argument)) {
      std::string name = fs::path(file)
                             .lexically_normal()
                             .lexically_relative(fs::path(argument).lexically_normal())
                             .replace_extension();
      std::ranges::replace(name, '/', '.');
      files.emplace_back(file, name);
    }
  }
  std::set<std::string> names;
  for (const auto& [file, name] : files) {
    if (names.insert(name).second) continue;
    throw InputError(file + ": another scene has this name, and would share its figures");
  }
  return files;
}

NamedFrame OfFrameFile(const std::string& file, const std::string& name) {
  NamedFrame named{name, file, ReadFrameFile(file)};
  named.samples = named.frame.target.samples;
  for (const Surface& each : named.frame.surfaces) {
    named.samples = std::max(named.samples, each.samples);
  }
  return named;
}

NamedFrame OfScene(const std::string& file, std::string name, Scene scene, int samples) {
  if (std::exchange(scene.target.samples, samples) != samples) name += fmt::format("@{}", samples);
  NamedFrame named{.name = name, .file = file, .samples = samples};
  InFile(file, [&] {
    named.frame = RenderFrame(scene);
    Validate(named.frame);  // The scene was checked only with its own samples.
  });
  return named;
}

}  // namespace

std::vector<NamedFrame> ReadNamedFrames(const std::vector<std::string>& arguments,
                                        const std::vector<int>& samples) {
  std::vector<NamedFrame> frames;
  for (const auto& [file, name] : arguments.empty() ? OwnScenes() : FilesOf(arguments)) {
    if (HoldsFrame(file)) {
      if (!samples.empty()) throw InputError(file + ": --samples cannot change a frame file");
      frames.push_back(OfFrameFile(file, name));
      continue;
    }
    const Scene scene = ReadScene(file);
    if (samples.empty()) frames.push_back(OfScene(file, name, scene, scene.target.samples));
    // Such a scene of gnomon's repeats another, which would then count twice in a mean.
    if (arguments.empty() && scene.target.samples > 1) continue;
    for (const int count : std::set(samples.begin(), samples.end())) {
      frames.push_back(OfScene(file, name, scene, count));
    }
  }
  return frames;
}

}  // namespace gnomon
