#include "reference/raster/wrapped_count.h"

#include <algorithm>

#include "reference/frame/playback.h"
#include "reference/raster/environment.h"
#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/tuned.h"

namespace gnomon {
namespace {

// Follows a frame's depth exactly, and its counts in 32 bits since the last stencil clear.
class WideCounter {
 public:
  explicit WideCounter(const Frame& frame)
      : playback_(frame),
        framebuffer_(MakeFramebuffer(frame.target,
                                     frame.target.depth_format.value_or(options_.depth_format))),
        counts_(Image<std::int32_t>::Filled(framebuffer_.stencil.width, frame.target.height)) {}

  std::optional<WrappedCount> FirstWrapped() {
    playback_.Play(kInitialContents, *this);
    for (const Command& command : playback_.frame().commands) {
      if (std::holds_alternative<UpdateTexture>(command)) queue_.Finish();
      playback_.Play(command, *this);
      if (found_) break;
    }
    return found_;
  }

  void operator()(const Capture& capture) {
    if (!capture.planes.stencil) return;
    queue_.Finish();
    const auto wrapped = std::ranges::find_if(
        counts_.pixels, [](std::int32_t count) { return count != 0 && count % 256 == 0; });
    if (wrapped == counts_.pixels.end()) return;
    const auto at = static_cast<int>(wrapped - counts_.pixels.begin());
    found_ = WrappedCount{capture.name, at % counts_.width, at / counts_.width, *wrapped};
  }

  void operator()(const Clearing& clearing) {
    const auto& [clear, extent] = clearing;
    queue_.Finish();
    ClearPlanes(clear, extent, framebuffer_);
    if (extent.stencil_mask == 0 || extent.rect.empty()) return;
    for (int y = extent.rect.y; y < extent.rect.bottom(); ++y) {
      std::copy_n(&framebuffer_.stencil.at(extent.rect.x, y), extent.rect.width,
                  &counts_.at(extent.rect.x, y));
    }
  }

  void operator()(Draw draw) {
    draw.shader.reset();  // Its table is not known here, and colours do not count.
    Pipeline pipeline(playback_, draw, options_);
    if (OnlyCounts(pipeline)) {
      queue_.AddDraw(pipeline, &counts_);
    } else if (pipeline.depth_write) {
      pipeline.state.color_mask = ColorMask::kNone;
      queue_.AddDraw(pipeline);
    }
  }

 private:
  RasterOptions options_;
  Playback playback_;
  Framebuffer framebuffer_;
  Image<std::int32_t> counts_;
  TunedQueue queue_{framebuffer_};
  std::optional<WrappedCount> found_;
};

}  // namespace

std::optional<WrappedCount> FindWrappedCount(const Frame& frame) {
  ApplyRasterEnvironment();
  return WideCounter(frame).FirstWrapped();
}

}  // namespace gnomon
