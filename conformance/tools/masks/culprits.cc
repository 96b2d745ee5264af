// A caster can change a pixel's count only where its volume is drawn, and a shadow can be missing
// only where it falls. Volumes overlap, so the one that fits the wrong pixels best is blamed first,
// and the others are asked about the pixels that remain.
#include "conformance/tools/masks/culprits.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <utility>

#include "conformance/judge/permitted.h"
#include "conformance/os/interruption.h"
#include "conformance/tools/masks/demands.h"
#include "conformance/tools/masks/volumes.h"
#include "conformance/tools/report/text.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/selection.h"

namespace gnomon {
namespace {

// These bound the work for a scene of thousands of casters.
constexpr int kMostVolumesDrawn = 512;
constexpr std::size_t kMostShadowsDrawn = 16;

constexpr std::size_t kMostBlamed = 3;
constexpr int kStrayPixels = 2;  // A biased volume lies just beside the right one.

using PixelIndices = std::vector<std::size_t>;  // In rising order.

// Where one caster's volume or shadow lies.
struct CasterCover {
  std::size_t object = 0;  // In the order of PlaceObjects.
  double area = 0;
  PixelIndices wrong{};

  // The share of the area that is wrong, times the wrong pixels that it accounts for.
  double Fit() const {
    const auto count = static_cast<double>(wrong.size());
    return count * count / std::max(area, 1.0);
  }
};

CasterCover CoverOf(std::size_t object, const Image<std::uint8_t>& drawn, const PixelIndices& wrong,
                    int reach) {
  const auto is_near = [&](std::size_t index) {
    const int x = static_cast<int>(index % drawn.width);
    const int y = static_cast<int>(index / drawn.width);
    for (int v = std::max(y - reach, 0); v <= std::min(y + reach, drawn.height - 1); ++v) {
      for (int u = std::max(x - reach, 0); u <= std::min(x + reach, drawn.width - 1); ++u) {
        if (drawn.at(u, v) != 0) return true;
      }
    }
    return false;
  };
  CasterCover cover{
      object, static_cast<double>(std::ssize(drawn.pixels) - std::ranges::count(drawn.pixels, 0))};
  std::ranges::copy_if(wrong, std::back_inserter(cover.wrong), is_near);
  return cover;
}

// Finds the volumes that cover any of the pixels, by halving the list of objects.
class VolumeSearch {
 public:
  VolumeSearch(const Scene& scene, std::size_t light, const PixelIndices& wrong)
      : scene_(scene), light_(light), objects_(PlaceObjects(scene)) {
    if (!wrong.empty()) Search(0, objects_.size(), wrong);
  }

  bool is_complete() const { return drawn_ <= kMostVolumesDrawn; }
  const std::vector<CasterCover>& covers() const { return covers_; }

 private:
  void Search(std::size_t first, std::size_t count, const PixelIndices& wrong) {
    if (++drawn_ > kMostVolumesDrawn) return;
    ThrowIfInterrupted();
    Frame frame{.target = {.width = scene_.width, .height = scene_.height}};
    frame.commands.emplace_back(Clear{.stencil = 0});
    for (const PlacedObject& each : std::span(objects_).subspan(first, count)) {
      AddOtherVolume(scene_, each, light_, StencilOp::kReplace, frame);
    }
    frame.commands.emplace_back(Capture{"end", {.stencil = true}});
    CasterCover cover = CoverOf(first, Rasterize(frame).front().stencil, wrong, kStrayPixels);
    if (cover.wrong.empty()) return;
    if (count == 1) {
      covers_.push_back(std::move(cover));
      return;
    }
    Search(first, count / 2, cover.wrong);
    Search(first + count / 2, count - count / 2, cover.wrong);
  }

  const Scene& scene_;
  std::size_t light_;
  std::vector<PlacedObject> objects_;
  std::vector<CasterCover> covers_;
  int drawn_ = 0;
};

// `next` numbers the objects as PlaceObjects does.
void KeepOneCaster(std::vector<SceneObject>& objects, std::size_t caster, std::size_t& next) {
  for (SceneObject& object : objects) {
    if (object.mesh && next++ != caster) object.casts_shadow = false;
    KeepOneCaster(object.children, caster, next);
  }
}

// Of the casters whose volumes fit best.
std::vector<CasterCover> ShadowCovers(const Scene& scene, const DeviceProfile& engine,
                                      std::size_t mask, std::vector<CasterCover> volumes) {
  const SurveyOrder order(scene);
  std::ranges::stable_sort(volumes, std::greater{}, &CasterCover::Fit);
  volumes.resize(std::min(volumes.size(), kMostShadowsDrawn));
  for (CasterCover& each : volumes) {
    ThrowIfInterrupted();
    Scene alone = scene;
    alone.lights = {scene.lights[order.LightOf(mask)]};
    std::size_t next = 0;
    KeepOneCaster(alone.objects, each.object, next);
    const Captures answers = Rasterize(SurveyFrame(std::move(alone)), OptionsLike(engine));
    const std::size_t shadowed = order.CaptureOf(order.SampleOf(mask), Question::kShadowed);
    each = CoverOf(each.object, answers[shadowed].stencil, each.wrong, 0);
  }
  return volumes;
}

// Each keeps the pixels that no earlier one accounts for.
std::vector<CasterCover> BestFitting(std::vector<CasterCover> covers) {
  std::vector<CasterCover> best;
  while (!covers.empty() && best.size() < kMostBlamed) {
    const CasterCover top = *std::ranges::max_element(covers, {}, &CasterCover::Fit);
    if (top.wrong.empty()) break;
    for (CasterCover& each : covers) {
      std::erase_if(each.wrong, [&](std::size_t pixel) {
        return std::ranges::binary_search(top.wrong, pixel);
      });
    }
    best.push_back(top);
  }
  return best;
}

}  // namespace

std::vector<std::string> BlameCasters(const Scene& scene, const DeviceProfile& engine,
                                      std::size_t mask, const WrongShadow& wrong) {
  const std::size_t light = SurveyOrder(scene).LightOf(mask);
  const VolumeSearch missing(scene, light, wrong.missing);
  const VolumeSearch surplus(scene, light, wrong.surplus);
  if (!missing.is_complete() || !surplus.is_complete()) return {};

  const auto name_of = [&](std::size_t object) {
    return DescribeObject(scene, static_cast<std::uint32_t>(object + 1));
  };
  std::set<std::size_t> blamed;
  std::vector<std::string> sentences;
  const auto blame = [&](const std::vector<CasterCover>& covers, std::size_t total,
                         std::string_view how, std::string_view cover) {
    std::vector<std::string> shares;
    for (const CasterCover& each : BestFitting(covers)) {
      blamed.insert(each.object);
      shares.push_back(
          fmt::format("{} in the {} of {}", each.wrong.size(), cover, name_of(each.object)));
    }
    if (shares.empty()) return;
    sentences.push_back(fmt::format("Under light {}, {} pixel{} wrongly {}: {}.", light, total,
                                    total == 1 ? " is" : "s are", how,
                                    FirstFew(shares, kMostBlamed)));
  };
  blame(ShadowCovers(scene, engine, mask, missing.covers()), wrong.missing.size(), "lit", "shadow");
  blame(surplus.covers(), wrong.surplus.size(), "dark", "volume");
  if (blamed.empty()) {
    if (!wrong.missing.empty()) return {};
    return {
        "Shadow lies where no caster's volume does: is stencil cleared, and every caster listed?"};
  }
  std::vector<std::string> names;
  std::ranges::transform(blamed, std::back_inserter(names), name_of);
  sentences.insert(sentences.begin(),
                   fmt::format("The wrong shadow is that of {}.", FirstFew(names, kMostBlamed)));
  return sentences;
}

}  // namespace gnomon
