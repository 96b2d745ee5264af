// What a fault is written with: it sees each command of a frame, and says what the device does.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/frame/playback.h"

namespace gnomon {

bool IsValid(const Frame& frame);

inline std::array<std::optional<Attachment>*, 3> AttachmentsOf(BeginPass& pass) {
  return {&pass.color, &pass.depth, &pass.stencil};
}

inline void LoadInPlaceOfClears(BeginPass& pass) {
  for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
    if (*each && (*each)->load == LoadOp::kClear) (*each)->load = LoadOp::kLoad;
  }
}

// A draw that would read outside a buffer, or read nonsense, draws nothing.
void DropInvalidDraws(Frame& frame);

class Rewriter {
 public:
  // Called for each command, after asked() has taken it in.
  using Step = std::function<void(Rewriter&, const Command&)>;

  // The result is valid. It equals `frame` if each command is only added, and also if the step
  // gives something other than a draw that no API defines.
  static Frame Rewrite(const Frame& frame, const Step& step);

  const Playback& playback() const { return playback_; }
  const Frame& frame() const { return playback_.frame(); }
  const State& asked() const { return playback_.state(); }
  // The commands after the current one.
  std::span<const Command> rest() const { return std::span(frame().commands).subspan(next_); }

  // Adds a command under the state that was asked for.
  void Add(const Command& command);
  // A state that the open pass does not allow gives way to the one that was asked for.
  void Add(const State& state, const Draw& draw);
  BufferId AddBuffer(Buffer buffer);

  // The vertices of one of the draw's triangles, whole.
  std::vector<float> Vertices(const Draw& draw, std::size_t triangle) const;
  // Draws vertices of the state's layout from a new buffer.
  void Add(State state, std::vector<float> vertices);

 private:
  explicit Rewriter(const Frame& frame);
  void Send(const State& state);
  bool PassAllows(const State& state);

  Playback playback_;
  std::size_t next_ = 0;
  Frame result_;
  State sent_;
};

}  // namespace gnomon
