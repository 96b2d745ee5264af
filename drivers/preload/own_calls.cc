#include "drivers/preload/own_calls.h"

#include "drivers/preload/contexts.h"
#include "drivers/preload/loader.h"

namespace gnomon::preload {
namespace {

// Without libglvnd, a library for OpenGL ES has none of the older functions.
template <class Result, class... Parameters>
void Load(Result (*&function)(Parameters...), const char* name) {
  function = reinterpret_cast<Result (*)(Parameters...)>(RealFunction(name));
  if (function == nullptr) function = [](Parameters... /*unused*/) { return Result(); };
}

}  // namespace

const OwnFunctions& Gl() {
  static const OwnFunctions functions = [] {
    OwnFunctions all{};
#define GNOMON_LOAD(name) Load(all.name, "gl" #name);
    GNOMON_OWN_CALLS(GNOMON_LOAD)
#undef GNOMON_LOAD
    return all;
  }();
  return functions;
}

OwnCalls::OwnCalls(const void* context) {
  KeepError(context, Gl().GetError());
  debug_output_ = IsOn(GL_DEBUG_OUTPUT);
  if (debug_output_) Gl().Disable(GL_DEBUG_OUTPUT);
  CallsFailed();
}

OwnCalls::~OwnCalls() {
  CallsFailed();
  if (debug_output_) Gl().Enable(GL_DEBUG_OUTPUT);
}

bool CallsFailed() {
  constexpr int kKindsOfError = 8;  // Each may have a flag, and a lost context never runs out.
  int errors = 0;
  while (errors < kKindsOfError && Gl().GetError() != GL_NO_ERROR) ++errors;
  return errors > 0;
}

GLint Integer(GLenum name, GLint absent) {
  Gl().GetIntegerv(name, &absent);
  return absent;
}

bool IsOn(GLenum feature) { return Gl().IsEnabled(feature) == GL_TRUE; }

std::string Text(GLenum name) {
  const GLubyte* text = Gl().GetString(name);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool IsQuerying(GLenum target) {
  GLint query = 0;
  Gl().GetQueryiv(target, GL_CURRENT_QUERY, &query);
  return query != 0;
}

GLuint CountOf(GLenum target, const std::function<void()>& draw) {
  GLuint query = 0;
  Gl().GenQueries(1, &query);
  Gl().BeginQuery(target, query);
  draw();
  Gl().EndQuery(target);
  GLuint count = 0;
  Gl().GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
  Gl().DeleteQueries(1, &query);
  return count;
}

bool IsEs() { return Text(GL_VERSION).starts_with("OpenGL ES"); }

int MajorVersion() { return Integer(GL_MAJOR_VERSION); }

}  // namespace gnomon::preload
