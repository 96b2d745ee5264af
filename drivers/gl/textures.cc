#include "drivers/gl/textures.h"

#include <bit>

#include "drivers/common/device.h"
#include "drivers/common/replayer.h"

namespace gnomon::gl {
namespace {

// OpenGL ES 2.0 would sample black, with no error (section 3.8.2).
void RequireRepeatable(const Features& features, const Texture& texture) {
  const auto is_power_of_two = [](unsigned side) { return std::has_single_bit(side); };
  if (features.repeats_any_size) return;
  if (is_power_of_two(texture.width) && is_power_of_two(texture.height)) return;
  throw Unsupported(
      "without GL_OES_texture_npot, a texture repeats only if its sides are powers of two");
}

}  // namespace

Textures::Textures(Objects& objects, const Frame& frame)
    : objects_(objects), gl_(objects.gl()), frame_(frame) {
  for (Unit& unit : units_) {
    unit.objects.resize(frame.textures.size());
    for (Object& object : unit.objects) object.name = objects.NewTexture();
  }
}

// The first row is at v = 0 in a Frame as in OpenGL, so nothing is flipped.
void Textures::Upload(const Playback& playback) {
  const GLint format = gl_.features.es ? GL_RGBA : GL_RGBA8;  // ES 2.0 has no sized formats.
  for (Unit& unit : units_) {
    int index = 0;
    for (const Object& object : unit.objects) {
      const Texture& texture = playback.texture(index++);
      Select(unit, object);
      gl_.TexImage2D(GL_TEXTURE_2D, 0, format, texture.width, texture.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, texture.pixels.data());
    }
  }
}

void Textures::Update(const UpdateTexture& update) {
  for (Unit& unit : units_) {
    Select(unit, unit.objects[update.texture]);
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, update.x, update.y, update.texels.width,
                      update.texels.height, GL_RGBA, GL_UNSIGNED_BYTE, update.texels.pixels.data());
  }
}

void Textures::Use(const State& state) {
  for (int i = 0; i < TextureCount(state.shader); ++i) {
    const Sampler& sampler = state.samplers[i];
    Unit& unit = units_[i];
    Object& object = unit.objects[sampler.texture];
    if (unit.bound != object.name) Select(unit, object);
    if (Changes(object.filter, sampler.filter)) {
      const GLint filter = sampler.filter == Filter::kBilinear ? GL_LINEAR : GL_NEAREST;
      Select(unit, object);
      gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
      gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    }
    if (Changes(object.wrap, sampler.wrap)) {
      if (sampler.wrap == Wrap::kRepeat) {
        RequireRepeatable(gl_.features, frame_.textures[sampler.texture]);
      }
      const GLint wrap = sampler.wrap == Wrap::kRepeat ? GL_REPEAT : GL_CLAMP_TO_EDGE;
      Select(unit, object);
      gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
      gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    }
  }
}

void Textures::Select(Unit& unit, const Object& object) {
  objects_.ActivateUnit(unit.index);
  if (Changes(unit.bound, object.name)) gl_.BindTexture(GL_TEXTURE_2D, object.name);
}

}  // namespace gnomon::gl
