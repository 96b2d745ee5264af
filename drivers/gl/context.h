#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "reference/frame/formats.h"

namespace gnomon::gl {

// A default framebuffer of RGBA8 and one sample, with exactly the format's bits.
struct WindowRequest {
  int width = 1;
  int height = 1;
  DepthFormat format = DepthFormat::kD24S8;  // Of fixed point.
  friend bool operator==(const WindowRequest&, const WindowRequest&) = default;
};

struct ContextRequest {
  // The core profile of OpenGL 3.3 or later. Otherwise the context is compatible with OpenGL 2.1 or
  // OpenGL ES 2.0.
  bool core = false;
  std::optional<WindowRequest> window{};  // With none, all drawing goes to framebuffer objects.
  friend bool operator==(const ContextRequest&, const ContextRequest&) = default;
};

// What a window system gives the back end: a new context, current on this thread. It shares
// nothing, so destroying it frees every object made in it.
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

  // Presents the window. A single buffer needs no call.
  virtual void Swap() {}
};

// Throws the reason if it cannot: Unsupported if there is no such window or profile. Only one
// context exists at a time.
using ContextFactory = std::function<std::unique_ptr<Context>(const ContextRequest&)>;

}  // namespace gnomon::gl
