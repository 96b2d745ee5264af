#include "reference/raster/rasterizer.h"

#include <oneapi/tbb/task_arena.h>

#include <deque>
#include <optional>
#include <utility>

#include "reference/frame/playback.h"
#include "reference/raster/environment.h"
#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/plain.h"
#include "reference/raster/tuned/move.h"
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
    for (TunedQueue& queue : queues) {
      if (!queue.empty()) InArena([&] { queue.Finish(); });
    }
  }

  void operator()(const Binding& binding) {
    Finish();
    queues.clear();
    for (const Sheet& sheet : binding.sheets)
      queues.emplace_back(surfaces.FramebufferOf(binding, sheet));
  }

  void operator()(const Clearing& clearing) {
    for (TunedQueue& queue : queues) {
      if (options.path == RasterPath::kPlain) {
        ClearPlanes(clearing.values, clearing.extent, queue.framebuffer());
      } else {
        queue.AddClear(clearing);
      }
    }
  }

  void operator()(const Draw& draw) {
    const Binding& binding = playback.binding();
    const State state = EffectiveState(playback.state(), binding);
    for (std::size_t i = 0; i < queues.size(); ++i) {
      if (!binding.sheets[i].IsCovered(state)) continue;
      const Pipeline pipeline(playback, draw, options, surfaces, binding.sheets[i].sample);
      if (options.path == RasterPath::kPlain) {
        DrawPlain(pipeline, queues[i].framebuffer());
      } else {
        InArena([&] { queues[i].AddDraw(pipeline); });
      }
    }
  }

  void operator()(const Transfer& transfer) {
    Finish();
    const auto* moving = std::get_if<Moving>(&transfer);
    if (options.path == RasterPath::kTuned && moving != nullptr && MovesWholeRows(*moving)) {
      InArena([&] { MoveRows(*moving, surfaces); });
    } else {
      surfaces.Apply(transfer);
    }
    for (TunedQueue& queue : queues) queue.ForgetDepths();
  }

  void operator()(const Capture& capture) {
    Finish();
    captures.push_back(surfaces.Read(capture));
  }

  RasterOptions options;
  Playback playback;
  SurfaceStore surfaces;
  std::deque<TunedQueue> queues{};         // One for each sheet. They stay empty on the plain path.
  std::optional<tbb::task_arena> arena{};  // None shares the caller's threads.
  Captures captures{};
};

Rasterizer::Rasterizer(const Frame& frame, const RasterOptions& options)
    : parts_(new Parts{options, Playback(frame), SurfaceStore(frame, options.depth_format)}) {
  const RasterEnvironment& environment = ApplyRasterEnvironment();
  if (environment.plain) parts_->options.path = RasterPath::kPlain;
  const int threads = options.threads > 0 ? options.threads : environment.threads;
  if (threads > 0) parts_->arena.emplace(threads);
  parts_->playback.Start(*parts_);
}

Rasterizer::~Rasterizer() = default;

void Rasterizer::Execute(const Command& command) {
  Submit(command);
  Finish();
}

void Rasterizer::Submit(const Command& command) {
  if (ChangesWhatDrawsRead(command)) Finish();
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
