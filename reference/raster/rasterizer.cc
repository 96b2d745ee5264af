#include "reference/raster/rasterizer.h"

#include <oneapi/tbb/task_arena.h>

#include <optional>
#include <utility>

#include "reference/frame/playback.h"
#include "reference/raster/framebuffer.h"
#include "reference/raster/plain.h"
#include "reference/raster/tuned.h"

namespace gnomon {

struct Rasterizer::Parts {
  RasterOptions options;
  Playback playback;
  Framebuffer framebuffer;
  std::optional<tbb::task_arena> arena{};  // None shares the caller's threads.
  Captures captures{};
};

Rasterizer::Rasterizer(const Frame& frame, const RasterOptions& options)
    : parts_(new Parts{options, Playback(frame),
                       MakeFramebuffer(frame.target,
                                       frame.target.depth_format.value_or(options.depth_format))}) {
  if (options.threads > 0) parts_->arena.emplace(options.threads);
  Execute(kInitialContents);
}

Rasterizer::~Rasterizer() = default;

void Rasterizer::Execute(const Command& command) {
  Playback& playback = parts_->playback;
  Framebuffer& framebuffer = parts_->framebuffer;
  playback.Apply(command);
  if (const auto* clear = std::get_if<Clear>(&command)) {
    ClearPlanes(*clear, ExtentOf(*clear, playback.state(), playback.frame()), framebuffer);
  } else if (const auto* draw = std::get_if<Draw>(&command)) {
    const Pipeline pipeline(playback, *draw, parts_->options);
    if (parts_->options.path == RasterPath::kPlain) {
      DrawPlain(pipeline, framebuffer);
    } else if (parts_->arena) {
      parts_->arena->execute([&] { DrawTuned(pipeline, framebuffer); });
    } else {
      DrawTuned(pipeline, framebuffer);
    }
  } else if (const auto* capture = std::get_if<Capture>(&command)) {
    parts_->captures.push_back(ReadPlanes(*capture, framebuffer));
  } else if (std::holds_alternative<ResetDevice>(command)) {
    Execute(kInitialContents);
  }
}

Captures Rasterizer::TakeCaptures() { return std::exchange(parts_->captures, {}); }

Captures Rasterize(const Frame& frame, const RasterOptions& options) {
  Rasterizer rasterizer(frame, options);
  for (const Command& command : frame.commands) rasterizer.Execute(command);
  return rasterizer.TakeCaptures();
}

}  // namespace gnomon
