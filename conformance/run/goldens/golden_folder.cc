#include "conformance/run/goldens/golden_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "conformance/run/goldens/hash.h"
#include "conformance/run/goldens/png.h"
#include "drivers/protocol/messages.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/base/paths.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

struct Golden {
  GoldenHashes hashes{};
  std::map<std::string, StoredImage> images{};  // With the keys of GoldenHashes::planes.
};

Golden AskOracle(const Frame& frame) {
  Golden golden{.hashes = {.frame = HashBytes(CanonicalBytes(frame))}};
  for (CapturedPlanes& capture : Rasterize(frame)) {
    const auto key = [&](Plane plane) { return fmt::format("{}.{}", capture.name, NameOf(plane)); };
    if (!capture.depth.empty())
      golden.hashes.planes[key(Plane::kDepth)] = HashPixels(capture.depth);
    const auto store = [&](Plane plane, auto& image) {
      if (image.empty()) return;
      golden.hashes.planes[key(plane)] = HashPixels(image);
      golden.images[key(plane)] = std::move(image);
    };
    store(Plane::kColor, capture.color);
    store(Plane::kStencil, capture.stencil);
  }
  return golden;
}

template <class Pixel>
std::optional<std::string> WhyFileDiffers(const fs::path& path, const Image<Pixel>& image) {
  try {
    if (ReadPng<Pixel>(path) == image) return std::nullopt;
    return path.string() + ": its pixels are not those that the manifest lists";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::optional<std::string> WhyFileDiffers(const fs::path& path, const StoredImage& image) {
  return std::visit([&](const auto& each) { return WhyFileDiffers(path, each); }, image);
}

// None if the file cannot be read.
template <class Pixel>
std::optional<StoredImage> ReadLike(const fs::path& path, const Image<Pixel>& /*like*/) {
  try {
    return ReadPng<Pixel>(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool IsScene(const std::string& name) { return name.find('/') != std::string::npos; }

// The planes that only one side has, or that have another hash on each.
std::vector<std::string> ChangedPlanes(const GoldenHashes& before, const GoldenHashes& after) {
  std::map<std::string, std::string> differing;
  std::ranges::set_symmetric_difference(before.planes, after.planes,
                                        std::inserter(differing, differing.end()));
  std::vector<std::string> planes;
  planes.reserve(differing.size());
  for (const auto& [plane, hash] : differing) planes.push_back(plane);
  return planes;
}

std::string Summary(const GoldenHashes& before, const GoldenHashes& after, bool of_scene) {
  if (before == after) return "restored damaged images";
  std::vector<std::string> parts = ChangedPlanes(before, after);
  if (before.frame != after.frame) parts.insert(parts.begin(), of_scene ? "input" : "frame");
  return fmt::format("changed {}", fmt::join(parts, ", "));
}

}  // namespace

GoldenFolder::GoldenFolder(fs::path folder) : folder_(std::move(folder)) {
  if (IsPresent(ManifestPath())) manifest_ = ReadManifest(ManifestPath());
}

void GoldenFolder::UseForStoredCases() const {
  if (!manifest_.scenes) return;
  throw InputError(fmt::format("{}: holds the goldens of the scenes in {}; name that folder",
                               folder_.string(), Resolved(folder_ / *manifest_.scenes).string()));
}

void GoldenFolder::UseForScenes(const fs::path& scenes, bool update) {
  if (!manifest_.scenes && !manifest_.cases.empty()) {
    throw InputError(folder_.string() +
                     ": holds the goldens of gnomon's own cases; give your scenes another folder");
  }
  if (PathFromScenes(scenes)) return;
  if (manifest_.scenes && update && IsPresent(Resolved(folder_) / *manifest_.scenes)) {
    throw InputError(fmt::format(
        "{}: holds the goldens of the scenes in {}; give {} another folder", folder_.string(),
        Resolved(folder_ / *manifest_.scenes).string(), scenes.string()));
  }
  const auto is_there = [&](const std::string& name) { return IsPresent(scenes / name); };
  if (update && !manifest_.cases.empty() && std::ranges::none_of(Names(), is_there)) {
    throw InputError(
        fmt::format("{}: its scenes have moved, and {} holds none of them; name their top folder",
                    folder_.string(), scenes.string()));
  }
  manifest_.scenes = WithSlashes(Resolved(scenes).lexically_proximate(Resolved(folder_)));
  scenes_moved_ = true;
}

// Of a folder; none unless it is the scenes' or below it.
std::optional<std::string> GoldenFolder::PathFromScenes(const fs::path& path) const {
  if (!manifest_.scenes) return std::nullopt;
  const fs::path relative =
      Resolved(path).lexically_relative(Resolved(Resolved(folder_) / *manifest_.scenes));
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return WithSlashes(relative);
}

std::string GoldenFolder::ListedName(const std::string& name) const {
  if (!IsScene(name)) return name;
  const fs::path path = name;
  if (const auto below = PathFromScenes(path.parent_path())) {
    return WithSlashes((*below / path.filename()).lexically_normal());
  }
  // The scenes have moved, or are a copy: the longest end of the path that is listed.
  std::string end = name;
  while (IsScene(end) && !manifest_.cases.contains(end)) end.erase(0, end.find('/') + 1);
  return end;
}

std::vector<std::string> GoldenFolder::Names() const {
  std::vector<std::string> names;
  names.reserve(manifest_.cases.size());
  for (const auto& [name, hashes] : manifest_.cases) names.push_back(name);
  return names;
}

fs::path GoldenFolder::ImagePath(const std::string& name, const std::string& plane) const {
  const std::string file = fmt::format("{}.{}.png", name, plane);
  return manifest_.scenes ? folder_ / file : folder_ / name.substr(0, name.find('.')) / file;
}

std::optional<std::string> GoldenFolder::Check(const std::string& name, const Frame& frame) const {
  if (IsScene(name) && !manifest_.scenes && !manifest_.cases.empty()) return std::nullopt;
  const auto entry = manifest_.cases.find(ListedName(name));
  if (entry == manifest_.cases.end()) {
    return fmt::format("missing golden: {} does not list this case", ManifestPath().string());
  }
  const Golden golden = AskOracle(frame);
  if (golden.hashes.frame != entry->second.frame) {
    if (IsScene(name)) {
      return "changed input: the scene, with the files that it names, no longer gives the frame "
             "that its golden was made from";
    }
    return "changed frame: the case is no longer the frame that its golden was made from";
  }
  if (golden.hashes != entry->second) {
    return fmt::format("changed image: for the same frame, the oracle now gives another {}",
                       fmt::join(ChangedPlanes(entry->second, golden.hashes), ", "));
  }
  for (const auto& [plane, image] : golden.images) {
    if (const auto why = WhyFileDiffers(ImagePath(entry->first, plane), image)) {
      return "damaged golden: " + *why;
    }
  }
  return std::nullopt;
}

std::optional<GoldenChange> GoldenFolder::Plan(const std::string& name, const Frame& frame) const {
  const Golden golden = AskOracle(frame);
  GoldenChange change{.name = ListedName(name), .hashes = golden.hashes};
  const auto entry = manifest_.cases.find(change.name);
  const bool listed = entry != manifest_.cases.end();
  change.summary = listed ? Summary(entry->second, golden.hashes, IsScene(name)) : "added";
  for (const auto& [plane, image] : golden.images) {
    const fs::path path = ImagePath(change.name, plane);
    if (!WhyFileDiffers(path, image)) continue;
    if (IsPresent(path) && !(listed && entry->second.planes.contains(plane))) {
      throw InputError(path.string() + ": is in the way, and the manifest does not list it");
    }
    change.pngs[path] = std::visit([](const auto& each) { return EncodePng(each); }, image);
    if (auto before = std::visit([&](const auto& each) { return ReadLike(path, each); }, image)) {
      change.replaced.push_back({plane, *std::move(before), image});
    }
  }
  if (listed && entry->second == golden.hashes && change.pngs.empty()) return std::nullopt;
  return change;
}

// The manifest is written last, so the next update finishes one that was cut short.
void GoldenFolder::Apply(const std::vector<GoldenChange>& changes, const StagingFolder& staging) {
  if (changes.empty() && !scenes_moved_) return;
  std::vector<fs::path> written;
  std::vector<fs::path> gone;
  for (const GoldenChange& change : changes) {
    for (const auto& [path, png] : change.pngs) {
      staging.Write(written.emplace_back(path.lexically_relative(folder_)), png);
    }
    for (const auto& [plane, hash] : manifest_.cases[change.name].planes) {
      if (change.hashes && change.hashes->planes.contains(plane)) continue;
      if (plane.ends_with(".depth")) continue;
      gone.push_back(ImagePath(change.name, plane));
    }
    manifest_.cases.erase(change.name);
    if (change.hashes) manifest_.cases[change.name] = *change.hashes;
  }
  staging.Write(ManifestPath().filename(), FormatManifest(manifest_));
  for (const fs::path& path : gone) {
    RemoveFile(path);
    if (path.parent_path() != folder_) RemoveIfEmpty(path.parent_path());
  }
  for (const fs::path& name : written) staging.MoveIn(name);
  staging.MoveIn(ManifestPath().filename());
}

}  // namespace gnomon
