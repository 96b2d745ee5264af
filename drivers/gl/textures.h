#pragma once

#include <array>
#include <optional>
#include <vector>

#include "drivers/gl/objects.h"
#include "reference/frame/playback.h"

namespace gnomon::gl {

// A frame's textures. Without sampler objects a filter belongs to the
// texture, and two samplers may read one texture with different filters, so each unit has a copy.
class Textures {
 public:
  Textures(Objects& objects, const Frame& frame);

  // Gives every texture the contents that it has in the playback.
  void Upload(const Playback& playback);

  void Update(const UpdateTexture& update);

  // Binds the textures that the state's shader reads, and sets how they are sampled.
  void Use(const State& state);

 private:
  struct Object {
    GLuint name = 0;
    std::optional<Filter> filter{};
    std::optional<Wrap> wrap{};
  };

  struct Unit {
    int index = 0;
    GLuint bound = 0;
    std::vector<Object> objects{};
  };

  // Makes it the texture that calls act on.
  void Select(Unit& unit, const Object& object);

  Objects& objects_;
  const Functions& gl_;
  const Frame& frame_;
  std::array<Unit, 2> units_{{{0}, {1}}};
};

}  // namespace gnomon::gl
