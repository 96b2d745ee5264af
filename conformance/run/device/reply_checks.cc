#include "conformance/run/device/reply_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

template <class Pixel>
void CheckPlane(const Capture& capture, Plane plane, bool wanted, const Image<Pixel>& image,
                const Target& target) {
  const std::string what = fmt::format("the {} plane of capture {}", NameOf(plane), capture.name);
  if (wanted == image.empty()) {
    throw InputError(what + (wanted ? " is missing" : " was not asked for"));
  }
  if (wanted && (image.width != target.width || image.height != target.height)) {
    throw InputError(fmt::format("{} is {} by {}, not {} by {}", what, image.width, image.height,
                                 target.width, target.height));
  }
}

void AcceptCapture(const Capture& capture, const Target& target, const DeviceProfile& profile,
                   CapturedPlanes& read) {
  if (read.name != capture.name) throw InputError("capture " + capture.name + " has another name");
  const bool depth =
      capture.planes.depth && profile.capabilities.contains(Capability::kDepthReadback);
  CheckPlane(capture, Plane::kColor, capture.planes.color, read.color, target);
  CheckPlane(capture, Plane::kDepth, depth, read.depth, target);
  CheckPlane(capture, Plane::kStencil, capture.planes.stencil, read.stencil, target);

  const DepthFormat format = DepthFormatOf(target, profile);
  if (IsFloat(format)) {
    std::ranges::replace(read.depth.pixels, std::bit_cast<StoredDepth>(-0.0F), StoredDepth{0});
  } else if (depth && std::ranges::max(read.depth.pixels) > FarthestDepth(format)) {
    throw InputError("a depth of capture " + capture.name + " has more than " +
                     std::to_string(InfoOf(format).depth_bits) + " bits");
  }
}

}  // namespace

void AcceptCaptures(const Frame& frame, const DeviceProfile& profile, Captures& captures) {
  std::vector<const Capture*> wanted;
  for (const Command& command : frame.commands) {
    if (const auto* capture = std::get_if<Capture>(&command)) wanted.push_back(capture);
  }
  if (captures.size() != wanted.size()) {
    throw InputError(fmt::format("it has {} captures, not {}", captures.size(), wanted.size()));
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    AcceptCapture(*wanted[i], frame.target, profile, captures[i]);
  }
}

void CheckTimings(const Frame& frame, int iterations, const Timings& timings) {
  if (timings.size() != static_cast<std::size_t>(iterations)) {
    throw InputError(fmt::format("it has {} timings, not {}", timings.size(), iterations));
  }
  for (const Command& command : frame.commands) {
    const auto* marker = std::get_if<Marker>(&command);
    const auto has_span = [&](const SpanSeconds& spans) { return spans.contains(marker->name); };
    if (marker != nullptr && !std::ranges::all_of(timings, has_span)) {
      throw InputError("a timing lacks the span " + marker->name);
    }
  }
}

}  // namespace gnomon
