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
        counts_(Image<std::int32_t>::Filled(framebuffer_.stencil.width, frame.target.height)) {
    Execute(kInitialContents);
  }

  void Execute(const Command& command) {
    if (!std::holds_alternative<Draw>(command) && !std::holds_alternative<SetState>(command)) {
      queue_.Finish();
    }
    playback_.Apply(command);
    if (const auto* clear = std::get_if<Clear>(&command)) ClearCounts(*clear);
    if (const auto* draw = std::get_if<Draw>(&command)) Count(*draw);
    if (std::holds_alternative<ResetDevice>(command)) ClearCounts(kInitialContents);
  }

  std::optional<WrappedCount> FirstWrapped(const Capture& capture) const {
    const auto wrapped = std::ranges::find_if(
        counts_.pixels, [](std::int32_t count) { return count != 0 && count % 256 == 0; });
    if (wrapped == counts_.pixels.end()) return std::nullopt;
    const auto at = static_cast<int>(wrapped - counts_.pixels.begin());
    return WrappedCount{capture.name, at % counts_.width, at / counts_.width, *wrapped};
  }

 private:
  void ClearCounts(const Clear& clear) {
    const ClearExtent extent = ExtentOf(clear, playback_.state(), playback_.frame());
    ClearPlanes(clear, extent, framebuffer_);
    if (extent.stencil_mask == 0 || extent.rect.empty()) return;
    for (int y = extent.rect.y; y < extent.rect.bottom(); ++y) {
      std::copy_n(&framebuffer_.stencil.at(extent.rect.x, y), extent.rect.width,
                  &counts_.at(extent.rect.x, y));
    }
  }

  void Count(Draw draw) {
    draw.shader.reset();  // Its table is not known here, and colours do not count.
    Pipeline pipeline(playback_, draw, options_);
    if (OnlyCounts(pipeline)) {
      queue_.AddDraw(pipeline, &counts_);
    } else if (pipeline.depth_write) {
      pipeline.state.color_mask = ColorMask::kNone;
      queue_.AddDraw(pipeline);
    }
  }

  RasterOptions options_;
  Playback playback_;
  Framebuffer framebuffer_;
  Image<std::int32_t> counts_;
  TunedQueue queue_{framebuffer_};
};

}  // namespace

std::optional<WrappedCount> FindWrappedCount(const Frame& frame) {
  ApplyRasterEnvironment();
  WideCounter counter(frame);
  for (const Command& command : frame.commands) {
    counter.Execute(command);
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr || !capture->planes.stencil) continue;
    if (auto wrapped = counter.FirstWrapped(*capture)) return wrapped;
  }
  return std::nullopt;
}

}  // namespace gnomon
