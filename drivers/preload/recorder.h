// Follows a program's frames, with a log for each depth and stencil buffer, until one is the frame
// that is wanted.
#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>

#include "drivers/preload/bound_buffer.h"
#include "drivers/preload/buffer_log.h"
#include "drivers/preload/discard_trial.h"
#include "drivers/preload/feedback.h"
#include "drivers/preload/programs.h"

namespace gnomon::preload {

// Calls that name OpenGL's work come with a current context and within OwnCalls, before the
// program's call reaches the device.
class Recorder {
 public:
  // With no frame wanted, it takes the first that counts in stencil and then reads the count.
  Recorder(std::filesystem::path folder, std::optional<int> wanted);

  bool IsDone() const { return done_; }
  bool RecordsThisFrame() const { return !done_ && wanted_.value_or(frame_) == frame_; }

  void Linked(const Current& current, GLuint program) {
    programs_.Linked(current.context, program);
  }

  // Whether a draw in the present state would touch depth or stencil.
  bool DrawMatters(const Current& current);
  // `draw` repeats it. `mode` is its kind of primitive.
  void Draw(const Current& current, GLenum mode, const std::function<void()>& draw);
  void LeaveOutDraw(const Current& current, const std::string& what);
  // A call that may also set any state.
  void LeaveOutAnything(const Current& current, const std::string& what);

  void ClearBuffer(const Current& current, const Clear& asked);
  // The rectangles are x0, y0, x1 and y1.
  void Blit(const Current& current, const std::array<GLint, 4>& from,
            const std::array<GLint, 4>& to, const Planes& planes);
  void Invalidate(const Current& current, const Planes& planes);
  void Overwrite(const Current& current, GLenum type, GLint name);  // A texture or a renderbuffer.
  void SetConditional(bool conditional) { conditional_ = conditional; }

  void BeforeSwap(const Current& current);
  // These need no context.
  void AfterSwap();
  void AtExit();
  void Refuse(const std::string& why);

 private:
  struct Stream {
    BoundBuffer buffer;     // As it was last bound.
    AttachedImage stencil;  // The last that was attached.
    BufferLog log;
    bool is_cut = false;
  };

  // Null if nothing is bound that is still being logged.
  Stream* BoundStream(const Current& current);
  Stream& StreamFor(const BoundBuffer& buffer);
  void Wrote(Stream& stream, const Planes& planes);
  void LeaveOut(Stream& stream, const State& tests, const std::string& what);
  // Gives what kept the draw out of the log, or else nothing.
  std::string Record(Stream& stream, State state, const Current& current, GLenum mode,
                     const std::function<void()>& draw);

  bool Qualifies(const Stream& stream) const;
  void EndFrame();
  std::string WhatFrameLacks() const;
  bool HandOver();
  void ReportProgress() const;
  bool Leave(const char* file, const std::string& bytes) const;

  std::filesystem::path folder_;
  std::optional<int> wanted_;
  int frame_ = 0;
  bool done_ = false;
  bool conditional_ = false;
  bool lacks_feedback_ = false;
  std::string obstacle_;      // Of a buffer whose stencil this frame has written.
  std::string nearest_miss_;  // Of the earlier frames.
  std::list<Stream> streams_;
  Programs programs_;
  Feedback feedback_;
  DiscardTrial trial_;
};

}  // namespace gnomon::preload
