#include "reference/raster/rasterizer.h"

#include <oneapi/tbb/task_arena.h>

#include <optional>
#include <utility>

#include "reference/frame/playback.h"
#include "reference/raster/environment.h"
#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/plain.h"
#include "reference/raster/tuned/tuned.h"

namespace gnomon {

struct Rasterizer::Parts {
  template <class Work>
  void InArena(const Work& work) {
    if (arena) {
      arena->execute(work);
    } else {
      work();
    }
  }

  RasterOptions options;
  Playback playback;
  Framebuffer framebuffer;
  TunedQueue queue{framebuffer};           // Stays empty on the plain path.
  std::optional<tbb::task_arena> arena{};  // None shares the caller's threads.
  Captures captures{};
};

Rasterizer::Rasterizer(const Frame& frame, const RasterOptions& options)
    : parts_(new Parts{options, Playback(frame),
                       MakeFramebuffer(frame.target,
                                       frame.target.depth_format.value_or(options.depth_format))}) {
  const RasterEnvironment& environment = ApplyRasterEnvironment();
  if (environment.plain) parts_->options.path = RasterPath::kPlain;
  const int threads = options.threads > 0 ? options.threads : environment.threads;
  if (threads > 0) parts_->arena.emplace(threads);
  Execute(kInitialContents);
}

Rasterizer::~Rasterizer() = default;

void Rasterizer::Execute(const Command& command) {
  Submit(command);
  Finish();
}

void Rasterizer::Submit(const Command& command) {
  Playback& playback = parts_->playback;
  Framebuffer& framebuffer = parts_->framebuffer;
  const bool plain = parts_->options.path == RasterPath::kPlain;
  if (std::holds_alternative<UpdateTexture>(command)) Finish();
  playback.Apply(command);
  if (const auto* clear = std::get_if<Clear>(&command)) {
    const ClearExtent extent = ExtentOf(*clear, playback.state(), playback.frame());
    if (plain) {
      ClearPlanes(*clear, extent, framebuffer);
    } else {
      parts_->queue.AddClear(*clear, extent);
    }
  } else if (const auto* draw = std::get_if<Draw>(&command)) {
    const Pipeline pipeline(playback, *draw, parts_->options);
    if (plain) {
      DrawPlain(pipeline, framebuffer);
    } else {
      parts_->InArena([&] { parts_->queue.AddDraw(pipeline); });
    }
  } else if (const auto* capture = std::get_if<Capture>(&command)) {
    Finish();
    parts_->captures.push_back(ReadPlanes(*capture, framebuffer));
  } else if (std::holds_alternative<ResetDevice>(command)) {
    Submit(kInitialContents);
  }
}

void Rasterizer::Finish() {
  if (!parts_->queue.empty()) parts_->InArena([&] { parts_->queue.Finish(); });
}

Captures Rasterizer::TakeCaptures() { return std::exchange(parts_->captures, {}); }

Captures Rasterize(const Frame& frame, const RasterOptions& options) {
  Rasterizer rasterizer(frame, options);
  for (const Command& command : frame.commands) rasterizer.Submit(command);
  rasterizer.Finish();
  return rasterizer.TakeCaptures();
}

}  // namespace gnomon
