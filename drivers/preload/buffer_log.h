// The work of one frame on one depth and stencil buffer, and the pixels that it does not explain.
// It calls no API.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "drivers/preload/recorded_frame.h"
#include "drivers/preload/stencil_use.h"

namespace gnomon::preload {

// The way to the buffer at this moment.
struct Access {
  Planes attached{};
  std::function<Contents()> read{};
};

// Each call comes before the program's own call reaches the device.
class BufferLog {
 public:
  static constexpr std::size_t kMaxCaptures = 64;
  static constexpr std::size_t kMaxCorners = std::size_t{3} << 21;

  explicit BufferLog(const Target& target);

  void Add(const Clear& clear, const Access& access);
  void Add(const RecordedDraw& draw, std::span<const Float4> corners, const Access& access);

  // A call that a Frame cannot hold. The pixels that it changes become unknown.
  void LeaveOut(const std::string& what, const StencilUse& use, const Access& access);
  // The same for a draw that changes nothing.
  void LeaveOutReader(const std::string& what, const StencilUse& use, const Access& access);

  // The planes get contents from elsewhere. They are read when they are next needed. With no
  // `what`, nothing is counted as left out.
  void Forget(const Planes& planes, const std::string& what);

  // Keeps the stencil, if a recorded draw has written it since the last capture.
  void CaptureCounts(const Access& access);

  // Finds what the calls that were left out have changed.
  void Settle(const Access& access);
  // Of a buffer that gets a whole copy of these planes from this settled one.
  BufferLog Blitted(const Planes& planes) const;

  const RecordedFrame& frame() const { return frame_; }
  RecordedFrame& frame() { return frame_; }

  std::size_t stencil_corners() const { return stencil_corners_; }  // Of recorded draws.
  bool has_new_counts() const { return stencil_is_new_; }
  bool count_was_read() const { return count_was_read_; }
  // Why the first draw that wrote stencil was left out, if one was.
  const std::string& unheld_writer() const { return unheld_writer_; }
  bool IsFull() const {
    return frame_.readouts.size() >= kMaxCaptures || frame_.corners.size() >= kMaxCorners;
  }

 private:
  void Count(const std::string& what);
  void Observe(const StencilUse& use, const Access& access);
  void Seed(const Planes& needed, const Access& access);
  void Spread(std::uint8_t from, std::uint8_t to);

  RecordedFrame frame_;
  // The planes whose contents the steps do not give at all.
  Planes stale_{.depth = true, .stencil = true};
  Image<std::uint8_t> unknown_;
  std::uint8_t spread_ = 0;  // The planes that already hold the other's unknown pixels.

  // From before a run of calls that are left out.
  std::optional<Contents> before_;
  Planes attached_before_;

  bool stencil_is_new_ = false;  // Since the last capture.
  bool only_readers_wrote_ = false;
  bool depth_is_new_ = true;
  bool counted_ = false;
  bool count_was_read_ = false;
  std::size_t stencil_corners_ = 0;
  std::string unheld_writer_;
};

}  // namespace gnomon::preload
