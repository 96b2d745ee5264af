#include "conformance/goldens/golden_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "conformance/goldens/hash.h"
#include "conformance/goldens/png.h"
#include "drivers/protocol/messages.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

using StoredImage = std::variant<Image<Rgba8>, Image<std::uint8_t>>;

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

std::string Summary(const GoldenHashes& before, const GoldenHashes& after) {
  if (before == after) return "restored damaged images";
  std::vector<std::string> parts = ChangedPlanes(before, after);
  if (before.frame != after.frame) parts.insert(parts.begin(), "frame");
  return fmt::format("changed {}", fmt::join(parts, ", "));
}

}  // namespace

GoldenFolder::GoldenFolder(fs::path folder) : folder_(std::move(folder)) {
  if (IsPresent(ManifestPath())) manifest_ = ReadManifest(ManifestPath());
}

std::vector<std::string> GoldenFolder::Names() const {
  std::vector<std::string> names;
  names.reserve(manifest_.size());
  for (const auto& [name, hashes] : manifest_) names.push_back(name);
  return names;
}

fs::path GoldenFolder::ImagePath(const std::string& name, const std::string& plane) const {
  return folder_ / name.substr(0, name.find('.')) / fmt::format("{}.{}.png", name, plane);
}

std::optional<std::string> GoldenFolder::Check(const std::string& name, const Frame& frame) const {
  const auto entry = manifest_.find(name);
  if (entry == manifest_.end()) {
    return fmt::format("missing golden: {} does not list this case", ManifestPath().string());
  }
  const Golden golden = AskOracle(frame);
  if (golden.hashes.frame != entry->second.frame) {
    return "changed frame: the case is no longer the frame that its golden was made from";
  }
  if (golden.hashes != entry->second) {
    return fmt::format("changed image: for the same frame, the oracle now gives another {}",
                       fmt::join(ChangedPlanes(entry->second, golden.hashes), ", "));
  }
  for (const auto& [plane, image] : golden.images) {
    if (const auto why = WhyFileDiffers(ImagePath(name, plane), image)) {
      return "damaged golden: " + *why;
    }
  }
  return std::nullopt;
}

std::optional<GoldenChange> GoldenFolder::Plan(const std::string& name, const Frame& frame) const {
  const Golden golden = AskOracle(frame);
  const auto entry = manifest_.find(name);
  const bool listed = entry != manifest_.end();
  GoldenChange change{.name = name,
                      .summary = listed ? Summary(entry->second, golden.hashes) : "added",
                      .hashes = golden.hashes};
  for (const auto& [plane, image] : golden.images) {
    const fs::path path = ImagePath(name, plane);
    if (!WhyFileDiffers(path, image)) continue;
    if (IsPresent(path) && !(listed && entry->second.planes.contains(plane))) {
      throw InputError(path.string() + ": is in the way, and the manifest does not list it");
    }
    change.pngs[path] = std::visit([](const auto& each) { return EncodePng(each); }, image);
  }
  if (listed && entry->second == golden.hashes && change.pngs.empty()) return std::nullopt;
  return change;
}

// The manifest is written last, so the next update finishes one that was cut short.
void GoldenFolder::Apply(const std::vector<GoldenChange>& changes) {
  if (changes.empty()) return;
  CreateFolder(folder_);
  for (const GoldenChange& change : changes) {
    for (const auto& [path, png] : change.pngs) {
      CreateFolder(path.parent_path());
      WriteFile(path, png);
    }
    for (const auto& [plane, hash] : manifest_[change.name].planes) {
      if (change.hashes && change.hashes->planes.contains(plane)) continue;
      if (plane.ends_with(".depth")) continue;
      const fs::path path = ImagePath(change.name, plane);
      RemoveFile(path);
      RemoveIfEmpty(path.parent_path());
    }
    manifest_.erase(change.name);
    if (change.hashes) manifest_[change.name] = *change.hashes;
  }
  WriteFile(ManifestPath(), FormatManifest(manifest_));
}

}  // namespace gnomon
