#include "reference/raster/wrapped_count.h"

#include <algorithm>

#include "reference/frame/playback.h"
#include "reference/raster/environment.h"
#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/tuned.h"

namespace gnomon {
namespace {

// Follows a frame's depth exactly, and its counts in 32 bits since the last stencil clear. It keeps
// to one sample.
class WideCounter {
 public:
  WideCounter(const Frame& frame, int sample)
      : playback_(frame), surfaces_(frame, options_.depth_format), sample_(sample) {}

  std::optional<WrappedCount> FirstWrapped() {
    playback_.Start(*this);
    for (const Command& command : playback_.frame().commands) {
      if (ChangesWhatDrawsRead(command)) queue_->Finish();
      playback_.Play(command, *this);
      if (found_) break;
    }
    return found_;
  }

  void operator()(const Binding& binding) {
    if (queue_) queue_->Finish();
    const Sheet& sheet = binding.sheets[sample_ % binding.target.samples];
    queue_.emplace(surfaces_.FramebufferOf(binding, sheet));
    counts_ = sheet[Plane::kStencil] ? &counts_of_[*sheet[Plane::kStencil]] : nullptr;
    if (counts_ == nullptr || !counts_->empty()) return;
    const Image<std::uint8_t>& stencil = queue_->framebuffer().stencil;
    *counts_ = {stencil.width, stencil.height, {stencil.pixels.begin(), stencil.pixels.end()}};
  }

  void operator()(const Transfer& transfer) {
    if (queue_) queue_->Finish();
    surfaces_.Apply(transfer);
    if (queue_) queue_->ForgetDepths();
  }

  void operator()(const Capture& capture) {
    if (!capture.planes.stencil) return;
    queue_->Finish();
    for (const auto& [slice, counts] : counts_of_) {
      const auto wrapped = std::ranges::find_if(
          counts.pixels, [](std::int32_t count) { return count != 0 && count % 256 == 0; });
      if (wrapped == counts.pixels.end()) continue;
      const auto at = static_cast<int>(wrapped - counts.pixels.begin());
      found_ = WrappedCount{capture.name, at % counts.width, at / counts.width, *wrapped};
    }
  }

  void operator()(const Clearing& clearing) {
    const auto& [clear, extent] = clearing;
    queue_->Finish();
    ClearPlanes(clear, extent, queue_->framebuffer());
    if (extent.depth) queue_->ForgetDepths();
    if (counts_ == nullptr || extent.stencil_mask == 0 || extent.rect.empty()) return;
    for (int y = extent.rect.y; y < extent.rect.bottom(); ++y) {
      std::copy_n(&queue_->framebuffer().stencil.at(extent.rect.x, y), extent.rect.width,
                  &counts_->at(extent.rect.x, y));
    }
  }

  void operator()(Draw draw) {
    draw.shader.reset();  // Its table is not known here, and colours do not count.
    Pipeline pipeline(playback_, draw, options_, surfaces_, sample_ % playback_.bound().samples);
    if (OnlyCounts(pipeline)) {
      queue_->AddDraw(pipeline, counts_);
    } else if (pipeline.depth_write) {
      pipeline.state.color_mask = ColorMask::kNone;
      queue_->AddDraw(pipeline);
    }
  }

 private:
  RasterOptions options_;
  Playback playback_;
  SurfaceStore surfaces_;
  int sample_;
  std::map<Slice, Image<std::int32_t>> counts_of_;
  Image<std::int32_t>* counts_ = nullptr;  // Those that are bound.
  std::optional<TunedQueue> queue_;
  std::optional<WrappedCount> found_;
};

}  // namespace

std::optional<WrappedCount> FindWrappedCount(const Frame& frame) {
  ApplyRasterEnvironment();
  int samples = frame.target.samples;
  for (const Surface& surface : frame.surfaces) samples = std::max(samples, surface.samples);
  for (int sample = 0; sample < samples; ++sample) {
    if (auto found = WideCounter(frame, sample).FirstWrapped()) return found;
  }
  return std::nullopt;
}

}  // namespace gnomon
