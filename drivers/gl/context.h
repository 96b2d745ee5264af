#pragma once

#include <functional>
#include <memory>
#include <string>

namespace gnomon::gl {

// What a window system gives the back end: a new context, current on this thread, that is
// compatible with OpenGL 2.1 or OpenGL ES 2.0. It shares nothing, so destroying it frees every
// object made in it.
class Context {
 public:
  using Address = void (*)();

  virtual ~Context() = default;

  // Null for a function that does not exist.
  virtual Address GetProcAddress(const char* name) const = 0;

  // The path of the library that implements it.
  virtual std::string Library() const = 0;

  // Empty unless it runs under Wine.
  virtual std::string WineVersion() const { return {}; }
};

// Throws the reason if it cannot. Only one context exists at a time.
using ContextFactory = std::function<std::unique_ptr<Context>()>;

}  // namespace gnomon::gl
