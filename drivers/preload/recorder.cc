#include "drivers/preload/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

#include "drivers/preload/contexts.h"
#include "drivers/preload/draw_state.h"
#include "drivers/preload/readback.h"

namespace gnomon::preload {
namespace {

Access AccessTo(const BoundBuffer& buffer) {
  return {buffer.planes(), [&buffer] { return ReadBoundBuffer(buffer); }};
}

Planes WrittenBy(const State& state) {
  return {.depth = WritesDepth(state), .stencil = StencilUseOf(state).writes};
}

bool Matters(const State& tests) {
  return (WrittenBy(tests) != Planes{} || StencilUseOf(tests).tests) &&
         !IsOn(GL_RASTERIZER_DISCARD);
}

bool MakesTriangles(GLenum mode) {
  return (mode >= GL_TRIANGLES && mode <= GL_POLYGON) || mode == GL_TRIANGLES_ADJACENCY ||
         mode == GL_TRIANGLE_STRIP_ADJACENCY;
}

// Devices may take a denormal for zero (OpenGL 4.6, section 2.3.4.1), and none can show one.
bool MakeOrdinary(std::vector<Float4>& corners) {
  for (Float4& corner : corners) {
    for (float& value : corner) {
      if (!std::isfinite(value)) return false;
      if (!std::isnormal(value)) value = 0;
    }
  }
  return true;
}

}  // namespace

Recorder::Recorder(std::filesystem::path folder, std::optional<int> wanted)
    : folder_(std::move(folder)), wanted_(wanted) {}

bool Recorder::DrawMatters(const Current& current) {
  const Stream* stream = BoundStream(current);
  return stream != nullptr && Matters(TestsOfDraw(stream->buffer));
}

void Recorder::Draw(const Current& current, GLenum mode, const std::function<void()>& draw) {
  Stream* stream = BoundStream(current);
  if (stream == nullptr) return;
  const State tests = TestsOfDraw(stream->buffer);
  if (!Matters(tests)) return;
  const std::string unheld = Record(*stream, tests, current, mode, draw);
  if (unheld.empty()) {
    Wrote(*stream, WrittenBy(tests));
  } else {
    LeaveOut(*stream, tests, unheld);
  }
}

std::string Recorder::Record(Stream& stream, State state, const Current& current, GLenum mode,
                             const std::function<void()>& draw) {
  if (conditional_) return "conditional draws";
  if (std::string unheld = CompleteState(stream.buffer, state); !unheld.empty()) return unheld;
  const Shading shading = programs_.ShadingOfDraw(current.context);
  if (!shading.unheld.empty()) return shading.unheld;
  const bool may_discard = shading.may_discard || TestsAlpha();
  if (shading.bars_trials && (may_discard || shading.fixed_vertices)) {
    return "draws whose shader cannot be tried without harm";
  }
  if (!shading.makes_triangles.value_or(MakesTriangles(mode))) return "draws of points or lines";
  auto corners = feedback_.CornersOf(draw, shading.fixed_vertices);
  if (!corners) return "draws that fail under transform feedback";
  if (!MakeOrdinary(*corners)) return "draws with positions that are not finite";
  if (may_discard && !trial_.KeepsEveryFragment(draw, *corners)) {
    return shading.may_discard ? "draws whose shader discards" : "draws with an alpha test";
  }
  const bool of_quads = mode >= GL_QUADS && mode <= GL_POLYGON;
  stream.log.Add({state, static_cast<std::uint32_t>(corners->size()), of_quads}, *corners,
                 AccessTo(stream.buffer));
  return "";
}

void Recorder::LeaveOut(Stream& stream, const State& tests, const std::string& what) {
  const Planes written = WrittenBy(tests);
  (stream.log.*(written == Planes{} ? &BufferLog::LeaveOutReader : &BufferLog::LeaveOut))(
      what, StencilUseOf(tests), AccessTo(stream.buffer));
  Wrote(stream, written);
}

void Recorder::LeaveOutDraw(const Current& current, const std::string& what) {
  Stream* stream = BoundStream(current);
  if (stream == nullptr) return;
  const State tests = TestsOfDraw(stream->buffer);
  if (Matters(tests)) LeaveOut(*stream, tests, what);
}

void Recorder::LeaveOutAnything(const Current& current, const std::string& what) {
  Stream* stream = BoundStream(current);
  if (stream == nullptr) return;
  stream->log.LeaveOut(what, StencilUseOf(TestsOfDraw(stream->buffer)), AccessTo(stream->buffer));
  Wrote(*stream, stream->buffer.planes());
}

void Recorder::ClearBuffer(const Current& current, const Clear& asked) {
  Stream* stream = BoundStream(current);
  if (stream == nullptr || IsOn(GL_RASTERIZER_DISCARD)) return;
  const std::optional<Clear> clear = EffectiveClear(stream->buffer, asked);
  if (!clear) return;
  if (conditional_) {
    stream->log.LeaveOut("conditional clears", {}, AccessTo(stream->buffer));
  } else {
    stream->log.Add(*clear, AccessTo(stream->buffer));
  }
  Wrote(*stream, {.depth = clear->depth.has_value(), .stencil = clear->stencil.has_value()});
}

void Recorder::Blit(const Current& current, const std::array<GLint, 4>& from,
                    const std::array<GLint, 4>& to, const Planes& planes) {
  Stream* source = nullptr;
  {
    const auto drawing = WithFramebuffer(GL_DRAW_FRAMEBUFFER, Integer(GL_READ_FRAMEBUFFER_BINDING));
    source = BoundStream(current);
    if (source != nullptr) source->log.Settle(AccessTo(source->buffer));
  }
  Stream* stream = BoundStream(current);
  if (stream == nullptr) return;
  if (planes.stencil) stream->log.CaptureCounts(AccessTo(stream->buffer));
  const Target& target = stream->buffer.target;
  const std::array whole{0, 0, target.width, target.height};
  // The copy of a whole buffer is as good as drawing it again. Deferred shading relies on one.
  if (source != nullptr && source != stream && source->buffer.target == target && from == whole &&
      to == whole && !IsOn(GL_SCISSOR_TEST) && !conditional_ &&
      stream->log.frame().readouts.empty()) {
    stream->log = source->log.Blitted(planes);
  } else {
    stream->log.Forget(planes, "blits that resolve, scale or copy a part");
  }
  Wrote(*stream, planes);
}

void Recorder::Invalidate(const Current& current, const Planes& planes) {
  Stream* stream = BoundStream(current);
  if (stream == nullptr) return;
  stream->log.CaptureCounts(AccessTo(stream->buffer));
  stream->log.Forget(planes, "");
  Wrote(*stream, planes);
}

void Recorder::Overwrite(const Current& current, GLenum type, GLint name) {
  const auto is_it = [&](const AttachedImage& image) {
    return std::cmp_equal(image.type, type) && image.name == name &&
           image.share_group == ShareGroupOf(current.context);
  };
  for (Stream& each : streams_) {
    each.log.Forget({.depth = is_it(each.buffer.depth), .stencil = is_it(each.buffer.stencil)},
                    "uploads and copies to an attachment");
  }
}

Recorder::Stream* Recorder::BoundStream(const Current& current) {
  if (MajorVersion() < 3) {
    lacks_feedback_ |= IsOn(GL_STENCIL_TEST);
    return nullptr;
  }
  const std::optional<BoundBuffer> buffer = DescribeBoundBuffer(current);
  if (!buffer) return nullptr;
  if (!buffer->obstacle.empty()) {
    if (StencilUseOf(TestsOfDraw(*buffer)).writes) obstacle_ = buffer->obstacle;
    return nullptr;
  }
  Stream& stream = StreamFor(*buffer);
  return stream.is_cut ? nullptr : &stream;
}

Recorder::Stream& Recorder::StreamFor(const BoundBuffer& buffer) {
  auto stream = std::ranges::find_if(
      streams_, [&](const Stream& each) { return each.buffer.IsSameAs(buffer); });
  if (stream == streams_.end()) {
    stream = streams_.insert(stream, {buffer, buffer.stencil, BufferLog(buffer.target)});
    RecordedFrame& frame = stream->log.frame();
    frame.renderer = Text(GL_RENDERER);
    frame.version = Text(GL_VERSION);
    frame.subpixel_bits = Integer(GL_SUBPIXEL_BITS);
    frame.sample_positions = BoundSamplePositions(buffer.target.samples);
  }
  if (buffer.stencil) {
    if (std::exchange(stream->stencil, buffer.stencil) != buffer.stencil) {
      stream->log.Forget({.stencil = true}, "changes of the stencil attachment");
    }
    stream->log.frame().target = buffer.target;
  }
  stream->buffer = buffer;
  return *stream;
}

void Recorder::Wrote(Stream& stream, const Planes& planes) {
  const auto was_written = [&](const AttachedImage& image) {
    return image && ((planes.depth && image == stream.buffer.depth) ||
                     (planes.stencil && image == stream.buffer.stencil));
  };
  for (Stream& other : streams_) {
    if (&other == &stream) continue;
    other.log.Forget({.depth = planes.depth && was_written(other.buffer.depth),
                      .stencil = planes.stencil && was_written(other.stencil)},
                     "draws through another context or with other attachments");
  }
  if (!stream.log.IsFull()) return;
  // A program that draws off screen may never end a frame.
  stream.is_cut = true;
  stream.log.frame().assumptions.emplace_back("The frame is too long, and the file has its start.");
  if (Qualifies(stream)) HandOver();
}

void Recorder::BeforeSwap(const Current& current) {
  for (Stream& each : streams_) {
    const BoundBuffer& buffer = each.buffer;
    if (each.is_cut || !each.log.has_new_counts()) continue;
    // Binding a name that was deleted would make a new framebuffer.
    if (buffer.framebuffer != 0 &&
        (buffer.context != current.context || Gl().IsFramebuffer(buffer.framebuffer) == GL_FALSE)) {
      continue;
    }
    const auto drawing = WithFramebuffer(GL_DRAW_FRAMEBUFFER, buffer.framebuffer);
    const std::optional<BoundBuffer> now = DescribeBoundBuffer(current);
    if (now && now->IsSameAs(buffer) && now->stencil == each.stencil) {
      each.log.CaptureCounts(AccessTo(*now));
    }
  }
}

void Recorder::AfterSwap() {
  if (done_) return;
  if (RecordsThisFrame()) EndFrame();
  ++frame_;
  ForgetWindowSize();
  if (!done_) ReportProgress();
}

void Recorder::AtExit() {
  // A script that only starts the program has drawn nothing.
  if (!RecordsThisFrame() || (streams_.empty() && obstacle_.empty() && !lacks_feedback_)) return;
  EndFrame();
  ++frame_;
  if (!done_) ReportProgress();
}

void Recorder::Refuse(const std::string& why) {
  done_ = true;
  streams_.clear();
  Leave(kRefusalFile, why);
}

bool Recorder::Qualifies(const Stream& stream) const {
  return !stream.log.frame().readouts.empty() && (wanted_ || stream.log.count_was_read());
}

void Recorder::EndFrame() {
  if (HandOver()) return;
  const std::string lack = WhatFrameLacks();
  const std::string frame = "its frame " + std::to_string(frame_) + " ";
  if (wanted_) Refuse(frame + (lack.empty() ? "draws no stencil" : lack));
  if (!lack.empty()) nearest_miss_ = frame + lack;
  streams_.clear();
  obstacle_.clear();
}

// Empty if the frame writes no stencil at all.
std::string Recorder::WhatFrameLacks() const {
  if (lacks_feedback_) return "uses stencil in a context before OpenGL 3 or OpenGL ES 3";
  if (!obstacle_.empty()) return "writes stencil in a buffer that " + obstacle_;
  for (const Stream& each : streams_) {
    if (!each.log.frame().readouts.empty()) {
      return "writes stencil, but tests no count; --frame takes it all the same";
    }
    if (each.log.stencil_corners() > 0) return "writes stencil that is gone before it can be read";
    if (!each.log.unheld_writer().empty()) {
      return "writes stencil only in " + each.log.unheld_writer() +
             ", which a frame file cannot hold";
    }
  }
  return "";
}

bool Recorder::HandOver() {
  const auto worth = [&](const Stream& each) {
    return std::pair(Qualifies(each), each.log.stencil_corners());
  };
  const auto best = std::ranges::max_element(streams_, {}, worth);
  if (best == streams_.end() || !Qualifies(*best)) return false;
  const auto writers = std::ranges::count_if(
      streams_, [](const Stream& each) { return each.log.stencil_corners() > 0; });
  RecordedFrame frame = std::move(best->log.frame());
  frame.number = frame_;
  if (writers > 1 || !obstacle_.empty()) {
    frame.assumptions.emplace_back(
        "The frame writes stencil in several buffers. The file has the busiest that it can hold.");
  }
  done_ = true;
  streams_.clear();
  if (!Leave(kFrameFile, Archive::Write(std::move(frame)))) {
    Refuse("its frame cannot be written in " + folder_.string());
  }
  return true;
}

void Recorder::ReportProgress() const {
  const std::string drawn = std::to_string(frame_) + (frame_ == 1 ? " frame" : " frames");
  if (wanted_) {
    Leave(kProgressFile, "it drew " + drawn + ", and they count from 0");
  } else {
    Leave(kProgressFile, nearest_miss_.empty() ? "it drew no stencil in " + drawn : nearest_miss_);
  }
}

bool Recorder::Leave(const char* file, const std::string& bytes) const {
  const std::filesystem::path part = folder_ / ("part-" + std::to_string(getpid()));
  std::ofstream stream(part, std::ios::binary);
  stream << bytes;
  stream.close();
  std::error_code error;
  if (stream) {
    rename(part, folder_ / file, error);
  } else {
    remove(part, error);
  }
  return stream && !error;
}

}  // namespace gnomon::preload
