#include "drivers/gl/session.h"

#include <cstdlib>
#include <string_view>
#include <utility>

namespace gnomon::gl {
namespace {

// Only one context may exist at a time, even if the process has several devices.
SessionKeeper* keeper_with_context = nullptr;

bool KeepsNothing() {
  const char* fresh = std::getenv("GNOMON_FRESH");
  return fresh != nullptr && std::string_view(fresh) == "1";
}

}  // namespace

Session::Session(const ContextFactory& new_context, const ContextRequest& wanted)
    : request(wanted), context(new_context(wanted)), gl(*context, wanted.core) {
  StartDebugOutput(gl);
  gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (!wanted.core) return;
  GLuint vertex_array = 0;  // The core profile has no default one.
  gl.GenVertexArrays(1, &vertex_array);
  gl.BindVertexArray(vertex_array);
}

Session& SessionKeeper::Open(const ContextRequest& request) {
  if (session_ && session_->request == request) {
    session_->programs.ForgetWhatWasSent();
    return *session_;
  }
  if (keeper_with_context != nullptr) keeper_with_context->Close();
  session_ = std::make_unique<Session>(new_context_, request);
  keeper_with_context = this;
  return *session_;
}

void SessionKeeper::Close() {
  session_.reset();
  if (keeper_with_context == this) keeper_with_context = nullptr;
}

SessionLease::SessionLease(std::shared_ptr<SessionKeeper> keeper, const ContextRequest& request)
    : keeper_(std::move(keeper)), session_(&keeper_->Open(request)) {}

SessionLease::~SessionLease() {
  if (std::uncaught_exceptions() > exceptions_before_ || session_->gl.GetError() != GL_NO_ERROR ||
      KeepsNothing()) {
    keeper_->Close();
  }
}

}  // namespace gnomon::gl
