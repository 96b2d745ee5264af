#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "drivers/gl/objects.h"
#include "drivers/gl/programs.h"
#include "reference/frame/playback.h"

namespace gnomon::gl {

// A frame's vertex and index buffers, and the draws from them.
class Geometry {
 public:
  Geometry(Objects& objects, const Frame& frame);
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  ~Geometry();

  // Gives every buffer the contents that it has in the playback.
  void Upload(const Playback& playback);

  void Update(const UpdateBuffer& update);

  // Points the attributes at the draw's vertices, where they are not already, and draws.
  void Submit(const Draw& draw, const State& state);

  // The index of one more buffer after the frame's, which holds kCoveringTriangle.
  BufferId CoveringTriangle();

 private:
  struct Pointer {
    int buffer = 0;
    int components = 0;
    int stride = 0;
    std::size_t first_float = 0;
    friend bool operator==(const Pointer&, const Pointer&) = default;
  };

  struct Attribute {
    bool enabled = false;
    std::optional<Pointer> pointer{};
  };

  bool IsOfFrame(int buffer) const;
  // Returns the binding point.
  GLenum Bind(int buffer);
  void Allocate(int buffer, const void* contents);
  void SetAttribute(GLuint location, bool enabled, const Pointer& pointer);

  Objects& objects_;
  const Functions& gl_;
  const Frame& frame_;
  std::vector<GLuint> names_;
  GLuint bound_vertices_ = 0;
  GLuint bound_indices_ = 0;
  std::array<Attribute, kAttributeCount> attributes_{};
};

}  // namespace gnomon::gl
