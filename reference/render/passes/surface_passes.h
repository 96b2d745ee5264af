// The passes that draw the objects themselves.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "reference/render/passes/pass.h"

namespace gnomon {

// Turns a receiver and its material into vertices, textures and one draw.

// Where a vertex is lit. With flat shading, that is the centre of its triangle.
struct ShadedPoint {
  SurfaceVertex at{};
  Vec3d color{};  // The object's, times the mesh's own.
};

// What one draw lays over a surface.
struct Coat {
  std::function<Float4(const ShadedPoint&)> color{};
  std::vector<const TextureMap*> textures{};  // At most two, which multiply the colour.
  std::optional<ShaderCall> call{};           // The painter says where its varyings lie.
  std::function<void(const ShadedPoint&, std::vector<float>&)> append_varyings{};
};

// The material's textures but for a glow, and its glow or null.
std::vector<const TextureMap*> MultiplyingTextures(const Material& material);
const TextureMap* GlowOf(const Material& material);

// The object's colour, times its mesh's own at the vertex.
Vec3d ColorOf(const SurfaceVertex& vertex, const SceneObject& object);

// Appends the coordinates in a frame's texture for a mesh's `uv`.
void AppendUv(const TextureMap& map, const Vec2& uv, std::vector<float>& floats);

// One serves one pass.
class SurfacePainter {
 public:
  explicit SurfacePainter(const PassContext& context) : context_(context) {}

  // Sets the state's shader, layout, samplers, buffers and matrix. Throws InputError if a texture
  // has no uvs to lie on.
  void Paint(const Receiver& receiver, const Coat& coat, State state);

 private:
  TextureId TextureFor(const Texture& image, bool weighted_by_alpha);

  const PassContext& context_;
  std::map<std::pair<const Texture*, bool>, TextureId> textures_;
};

// Draws ambient and emissive colour, and glows. For the opaque layer it first clears the target,
// and writes depth. A transparent layer is blended, once at each pixel where its depth stands.
void AddAmbientPass(const PassContext& context);

// Adds the light, times each object's opacity, where the stencil is 0. It spoils the stencil.
void AddLightPass(const PassContext& context, std::size_t light);

// Moves the depth behind every volume where the stencil is 0. Volumes would otherwise be counted
// there, as if a wall stood at the far distance.
void PushBackgroundBehindVolumes(Frame& frame);

}  // namespace gnomon
