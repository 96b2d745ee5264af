// All that happens on the oracle to one pixel of a capture, and to the texels that it comes from.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "reference/frame/captures.h"
#include "reference/raster/plain/plain.h"

namespace gnomon {

struct PixelPlace {
  int x = 0;
  int y = 0;

  friend auto operator<=>(const PixelPlace&, const PixelPlace&) = default;
};

// A plane that is absent holds 0.
struct PixelValue {
  Rgba8 color{};
  StoredDepth depth = 0;
  std::uint8_t stencil = 0;

  friend bool operator==(const PixelValue&, const PixelValue&) = default;
};

struct TracedFragment {
  std::size_t triangle = 0;  // In its draw, from 0.
  bool front = false;
  StoredDepth depth = 0;
  Fate fate = Fate::kPass;
  bool masked = false;            // It is the sample mask, and not the scissor, that drops it.
  StencilFace face{};             // As it applies to this fragment.
  std::optional<StencilOp> op{};  // None if the stencil test is off or is not reached.
};

// A texel that is copied, resolved or fetched.
struct SourceTexel {
  Slice slice{};
  PixelPlace pixel{};
  PixelValue value{};
  DepthFormat format = DepthFormat::kD24S8;
};

// The first is for the texels that a surface is made with, which belong to no command.
enum class PixelChange : std::uint8_t { kStart, kFragment, kClear, kMove, kUpload, kDiscard };

struct PixelEvent {
  std::size_t command = 0;
  PixelChange change = PixelChange::kClear;
  Sheet sheet{};  // A transfer's has one slice.
  PixelPlace pixel{};
  DepthFormat format = DepthFormat::kD24S8;
  std::optional<TracedFragment> fragment{};
  std::vector<SourceTexel> sources{};
  PixelValue before{};
  PixelValue after{};
};

// Up to the valid frame's capture of this number, which holds the pixel. A fetch of several texels
// is followed to the middle one.
std::vector<PixelEvent> HistoryOf(const Frame& frame, const DeviceProfile& profile,
                                  std::size_t capture, PixelPlace pixel);

// Reads every plane of the slice's surface, or of the target if it is the target's. None for an
// implicit sample.
std::optional<Capture> CaptureOf(const Frame& frame, const Slice& slice);

// The place among the commands of the capture with this number.
std::size_t PlaceOfCapture(const Frame& frame, std::size_t number);

}  // namespace gnomon
