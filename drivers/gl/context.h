#pragma once

#include <functional>
#include <memory>
#include <string>

namespace gnomon::gl {

// What a window system gives the replayer: a new context of OpenGL 2.1 or a compatible version,
// current on this thread. It shares nothing, so destroying it frees every object made in it.
class Context {
 public:
  using Address = void (*)();

  virtual ~Context() = default;

  // Null for a function that does not exist.
  virtual Address GetProcAddress(const char* name) const = 0;

  // The path of the library that implements it.
  virtual std::string Library() const = 0;
};

// Throws the reason if it cannot. Only one context exists at a time.
using ContextFactory = std::function<std::unique_ptr<Context>()>;

}  // namespace gnomon::gl
