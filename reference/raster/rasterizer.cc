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

  void Finish() {
    if (!queue.empty()) InArena([&] { queue.Finish(); });
  }

  void operator()(const Clearing& clearing) {
    if (options.path == RasterPath::kPlain) {
      ClearPlanes(clearing.values, clearing.extent, framebuffer);
    } else {
      queue.AddClear(clearing);
    }
  }

  void operator()(const Draw& draw) {
    const Pipeline pipeline(playback, draw, options);
    if (options.path == RasterPath::kPlain) {
      DrawPlain(pipeline, framebuffer);
    } else {
      InArena([&] { queue.AddDraw(pipeline); });
    }
  }

  void operator()(const Capture& capture) {
    Finish();
    captures.push_back(ReadPlanes(capture, framebuffer));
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
  // Waiting draws have yet to read their textures.
  if (std::holds_alternative<UpdateTexture>(command)) Finish();
  parts_->playback.Play(command, *parts_);
}

void Rasterizer::Finish() { parts_->Finish(); }

Captures Rasterizer::TakeCaptures() { return std::exchange(parts_->captures, {}); }

Captures Rasterize(const Frame& frame, const RasterOptions& options) {
  Rasterizer rasterizer(frame, options);
  for (const Command& command : frame.commands) rasterizer.Submit(command);
  rasterizer.Finish();
  return rasterizer.TakeCaptures();
}

}  // namespace gnomon
