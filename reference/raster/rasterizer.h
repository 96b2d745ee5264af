// The oracle: a Frame in, its captures out, with the same bytes on every machine.
#pragma once

#include <memory>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"
#include "reference/raster/plain/options.h"

namespace gnomon {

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
