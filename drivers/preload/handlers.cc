#include "drivers/preload/handlers.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <utility>

namespace gnomon::preload {
namespace {

// Of this thread's context.
struct Calling {
  bool is_ours = false;  // The recorder's own work is under way.
  bool in_list = false;  // Any call of ours would be compiled into the program's list.
  bool in_primitive = false;
  GLuint primitive_list = 0;  // It holds the primitive, if that is being recorded.
  GLenum primitive_mode = GL_NONE;
  std::optional<std::pair<GLuint, GLenum>> condition{};  // Of conditional rendering.
};
thread_local Calling calling;

std::mutex mutex;

void Locked(const std::function<void(Recorder&)>& work);

// Null unless `gnomon record` started the program. It is never destroyed, as threads may still draw
// while the program exits.
Recorder* NewRecorder() {
  const char* folder = std::getenv(kFolderVariable);
  if (folder == nullptr) return nullptr;
  const char* frame = std::getenv(kFrameVariable);
  static const pid_t drawing_process = getpid();
  std::atexit([] {
    if (getpid() == drawing_process) Locked(&Recorder::AtExit);  // Not a fork of it.
  });
  return new Recorder(folder, frame != nullptr ? std::optional(std::stoi(frame)) : std::nullopt);
}

void Locked(const std::function<void(Recorder&)>& work) {
  static Recorder* const recorder = NewRecorder();
  if (recorder == nullptr || calling.is_ours) return;
  const std::scoped_lock lock(mutex);
  if (recorder->IsDone()) return;
  calling.is_ours = true;
  const Finally done([] { calling.is_ours = false; });
  try {
    work(*recorder);
  } catch (const std::exception& error) {
    recorder->Refuse(error.what());
  }
}

void InContext(Recorder& recorder, const Work& work) {
  const std::optional<Current> current = CurrentContext();
  if (!current) return;
  const OwnCalls own(current->context);
  // The condition would also skip the recorder's own blits.
  recorder.SetConditional(calling.condition.has_value());
  if (calling.condition) Gl().EndConditionalRender();
  const Finally resume([] {
    if (calling.condition) std::apply(Gl().BeginConditionalRender, *calling.condition);
  });
  work(recorder, *current);
}

[[nodiscard]] auto WithNamed(GLenum target, Named name) {
  const GLenum binding =
      target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING;
  return WithFramebuffer(target, name.value_or(Integer(binding)));
}

void ClearPlanes(Recorder& recorder, const Current& current, const Planes& planes, GLfloat depth,
                 GLint stencil) {
  Clear clear;
  if (planes.depth) clear.depth = depth;
  if (planes.stencil) clear.stencil = static_cast<std::uint8_t>(stencil);
  recorder.ClearBuffer(current, clear);
}

Planes PlanesIn(GLbitfield bits) {
  constexpr GLbitfield kValid =
      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT;
  if ((bits & ~kValid) != 0) return {};
  return {.depth = (bits & GL_DEPTH_BUFFER_BIT) != 0,
          .stencil = (bits & GL_STENCIL_BUFFER_BIT) != 0};
}

}  // namespace

void Watch(const Work& work) {
  if (calling.in_list || calling.in_primitive) return;
  Locked([&](Recorder& recorder) {
    if (recorder.RecordsThisFrame()) InContext(recorder, work);
  });
}

// What lies between glBegin and glEnd must be drawn twice, so it goes into a display list.
void OnBegin(decltype(&glBegin) real, GLenum mode) {
  Watch([&](Recorder& recorder, const Current& current) {
    if (!recorder.DrawMatters(current)) return;
    calling.primitive_list = Gl().GenLists(1);
    calling.primitive_mode = mode;
  });
  if (calling.primitive_list != 0 && !calling.in_primitive) {
    Gl().NewList(calling.primitive_list, GL_COMPILE);
  }
  calling.in_primitive = true;
  real(mode);
}

void OnEnd(decltype(&glEnd) real) {
  real();
  calling.in_primitive = false;
  const GLuint list = std::exchange(calling.primitive_list, 0);
  if (list == 0) return;
  Gl().EndList();
  Watch([&](Recorder& recorder, const Current& current) {
    recorder.Draw(current, calling.primitive_mode, [&] {
      Gl().PushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
      Gl().CallList(list);
      Gl().PopAttrib();
    });
  });
  Gl().CallList(list);
  Gl().DeleteLists(list, 1);
}

void WatchPixels(GLenum format) {
  const bool has_stencil =
      format == GL_STENCIL || format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL;
  Watch([=](Recorder& recorder, const Current& current) {
    (recorder.*(has_stencil ? &Recorder::LeaveOutAnything : &Recorder::LeaveOutDraw))(
        current, "draws of pixels");
  });
}

void WatchListCall() {
  Watch([](Recorder& recorder, const Current& current) {
    recorder.LeaveOutAnything(current, "calls of display lists");
  });
}

void OnNewList(decltype(&glNewList) real, GLuint list, GLenum mode) {
  if (mode == GL_COMPILE_AND_EXECUTE) WatchListCall();
  real(list, mode);
  if (CurrentContext() && !calling.in_primitive) calling.in_list = Integer(GL_LIST_INDEX) != 0;
}

void OnEndList(decltype(&glEndList) real) {
  real();
  calling.in_list = false;
}

void OnConditional(decltype(&glBeginConditionalRender) real, GLuint query, GLenum mode) {
  if (!calling.in_list && !calling.condition) calling.condition = {query, mode};
  real(query, mode);
}

void OnConditional(decltype(&glEndConditionalRender) real) {
  if (!calling.in_list) calling.condition.reset();
  real();
}

void WatchClear(GLbitfield planes) {
  if (PlanesIn(planes) == Planes{}) return;
  Watch([&](Recorder& recorder, const Current& current) {
    ClearPlanes(recorder, current, PlanesIn(planes), Floats<1>(GL_DEPTH_CLEAR_VALUE)[0],
                Integer(GL_STENCIL_CLEAR_VALUE));
  });
}

void WatchClearBuffer(Named framebuffer, GLenum buffer, GLfloat depth, GLint stencil) {
  Watch([&](Recorder& recorder, const Current& current) {
    const auto drawing = WithNamed(GL_DRAW_FRAMEBUFFER, framebuffer);
    ClearPlanes(recorder, current, {.depth = buffer != GL_STENCIL, .stencil = buffer != GL_DEPTH},
                depth, stencil);
  });
}

void WatchBlit(Named read, Named draw, const std::array<GLint, 4>& from,
               const std::array<GLint, 4>& to, GLbitfield planes) {
  if (PlanesIn(planes) == Planes{}) return;
  Watch([&](Recorder& recorder, const Current& current) {
    const auto reading = WithNamed(GL_READ_FRAMEBUFFER, read);
    const auto drawing = WithNamed(GL_DRAW_FRAMEBUFFER, draw);
    recorder.Blit(current, from, to, PlanesIn(planes));
  });
}

void WatchInvalidate(Named framebuffer, GLenum target, std::span<const GLenum> attachments) {
  const auto names = [&](GLenum of_window, GLenum point) {
    return std::ranges::any_of(attachments, [&](GLenum each) {
      return each == of_window || each == point || each == GL_DEPTH_STENCIL_ATTACHMENT;
    });
  };
  const Planes planes{.depth = names(GL_DEPTH, GL_DEPTH_ATTACHMENT),
                      .stencil = names(GL_STENCIL, GL_STENCIL_ATTACHMENT)};
  if (planes == Planes{}) return;
  Watch([&](Recorder& recorder, const Current& current) {
    if (target == GL_READ_FRAMEBUFFER) framebuffer = Integer(GL_READ_FRAMEBUFFER_BINDING);
    const auto drawing = WithNamed(GL_DRAW_FRAMEBUFFER, framebuffer);
    recorder.Invalidate(current, planes);
  });
}

void WatchOverwrite(GLenum type, const std::function<GLint()>& name) {
  Watch([&](Recorder& recorder, const Current& current) {
    recorder.Overwrite(current, type, name());
  });
}

void OnLink(decltype(&glLinkProgram) real, GLuint program) {
  real(program);
  if (calling.in_list) return;
  Locked([&](Recorder& any_frame) {
    InContext(any_frame, [&](Recorder& recorder, const Current& current) {
      recorder.Linked(current, program);
    });
  });
}

// A binary has no source, and captures no position. Any may be refused (OpenGL 4.6, section 7.5),
// so programs are ready to compile again.
void OnProgramBinary(decltype(&glProgramBinary) real, GLuint program, GLenum format,
                     const void* /*binary*/, GLsizei length) {
  const std::vector<char> blank(std::max(length, 0));
  real(program, format, blank.data(), length);
}

GLenum OnGetError(decltype(&glGetError) real) {
  const std::optional<Current> current = calling.is_ours ? std::nullopt : CurrentContext();
  const GLenum earlier = current ? TakeError(current->context) : GL_NO_ERROR;
  const GLenum later = real();
  return earlier != GL_NO_ERROR ? earlier : later;
}

void BeforeSwap() { Watch(&Recorder::BeforeSwap); }

void AfterSwap() { Locked(&Recorder::AfterSwap); }

}  // namespace gnomon::preload
