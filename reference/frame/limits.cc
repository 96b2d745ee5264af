#include "reference/frame/limits.h"

#include <string>

#include "reference/base/input_error.h"
#include "reference/frame/captures.h"

namespace gnomon {
namespace {

constexpr std::uint64_t kMaxDrawnTriangles = std::uint64_t{1} << 32;
constexpr std::uint64_t kMaxCapturedBytes = std::uint64_t{4} << 30;

void RequireAtMost(std::uint64_t most, std::uint64_t count, const std::string& what) {
  if (count <= most) return;
  throw InputError("the frame has " + std::to_string(count) + " " + what + ", and the limit is " +
                   std::to_string(most));
}

}  // namespace

std::uint64_t CapturedBytes(const Frame& frame) {
  std::uint64_t per_pixel = 0;
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr) continue;
    if (capture->planes.color) per_pixel += sizeof(Rgba8);
    if (capture->planes.depth) per_pixel += sizeof(StoredDepth);
    if (capture->planes.stencil) per_pixel += 1;
  }
  return per_pixel * frame.target.width * frame.target.height;
}

void CheckLimits(const Frame& frame) {
  RequireAtMost(kMaxCommands, frame.commands.size(), "commands");
  std::uint64_t triangles = 0;
  for (const Command& command : frame.commands) {
    if (const auto* draw = std::get_if<Draw>(&command)) triangles += draw->count / 3;
  }
  RequireAtMost(kMaxDrawnTriangles, triangles, "triangles in its draws");
  RequireAtMost(kMaxCapturedBytes, CapturedBytes(frame), "bytes of captured images");
}

}  // namespace gnomon
