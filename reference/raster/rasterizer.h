// The oracle: a Frame in, its captures out, with the same bytes on every machine.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

class ShaderTable;

enum class RasterPath : std::uint8_t {
  kTuned,  // SIMD and threads, for speed.
  kPlain,  // The definition: scalar, on one thread.
};

// A position in the target, in pixels from its top left corner.
struct WindowPosition {
  double x = 0;
  double y = 0;
};

struct RasterOptions {
  RasterPath path = RasterPath::kTuned;            // GNOMON_SIMD=plain overrides it.
  int threads = 0;                                 // 0 is GNOMON_THREADS, or one for each core.
  DepthFormat depth_format = DepthFormat::kD24S8;  // For a target that names none.
  // Moves each vertex before it is snapped to 1/256 pixel, to model a device that snaps otherwise.
  std::function<WindowPosition(WindowPosition)> snap{};
  // Null is the built-in table. A draw throws InputError if it calls a shader that this lacks.
  const ShaderTable* shaders = nullptr;
};

// Runs the commands of a valid frame one at a time. The frame must outlive it.
class Rasterizer {
 public:
  explicit Rasterizer(const Frame& frame, const RasterOptions& options = {});
  ~Rasterizer();

  // The command's work is complete when this returns.
  void Execute(const Command& command);

  // As Execute, but a clear or a draw may wait to be done with the next ones, which is faster. Any
  // command that could tell the difference does the waiting work first, as Finish does.
  void Submit(const Command& command);
  void Finish();

  // What the Capture commands since the last call have read.
  Captures TakeCaptures();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

Captures Rasterize(const Frame& frame, const RasterOptions& options = {});

}  // namespace gnomon
