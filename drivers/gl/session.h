#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "drivers/gl/context.h"
#include "drivers/gl/programs.h"

namespace gnomon::gl {

// A context, with all that is worth keeping from one frame to the next.
struct Session {
  Session(const ContextFactory& new_context, const ContextRequest& wanted);

  ContextRequest request;
  std::unique_ptr<Context> context;
  Functions gl;
  Programs programs{gl};
};

// Gives a device's frames their session, one at a time.
class SessionKeeper {
 public:
  explicit SessionKeeper(ContextFactory new_context) : new_context_(std::move(new_context)) {}
  SessionKeeper(const SessionKeeper&) = delete;
  SessionKeeper& operator=(const SessionKeeper&) = delete;
  ~SessionKeeper() { Close(); }

  // The one that is kept, if it is of that kind, or else a new one.
  Session& Open(const ContextRequest& request);
  void Close();

  // Tells the next back end that it takes over after a reset.
  void NoteReset() { was_reset_ = true; }
  bool TakeReset() { return std::exchange(was_reset_, false); }

 private:
  ContextFactory new_context_;
  std::unique_ptr<Session> session_;
  bool was_reset_ = false;
};

// One use of a session. It is closed afterwards if anything failed, or if GNOMON_FRESH is 1.
class SessionLease {
 public:
  SessionLease(std::shared_ptr<SessionKeeper> keeper, const ContextRequest& request);
  SessionLease(const SessionLease&) = delete;
  SessionLease& operator=(const SessionLease&) = delete;
  ~SessionLease();

  Session* operator->() const { return session_; }
  SessionKeeper& keeper() const { return *keeper_; }

 private:
  std::shared_ptr<SessionKeeper> keeper_;
  Session* session_;
  int exceptions_before_ = std::uncaught_exceptions();
};

}  // namespace gnomon::gl
