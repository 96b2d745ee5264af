#include "shadows.h"

#include <GL/gl.h>

#include <array>
#include <set>
#include <utility>

namespace engine {
namespace {

using Vertex = std::array<float, 4>;
using Edge = std::pair<unsigned, unsigned>;

Point Minus(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

Point FromLight(const Point& p, const Light& light) {
  return Minus({p[0] * light[3], p[1] * light[3], p[2] * light[3]}, {light[0], light[1], light[2]});
}

// The inverse of a rotation is its transpose.
Light InObjectSpace(const Light& light, const Matrix& model) {
  Light local{0, 0, 0, light[3]};
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < 3; ++i) {
      local[axis] += model[(4 * axis) + i] * (light[i] - (light[3] * model[12 + i]));
    }
  }
  return local;
}

bool IsLit(const Object& object, const Face& face, const Light& light) {
  const Point& a = object.points[face[0]];
  const Point u = Minus(object.points[face[1]], a);
  const Point v = Minus(object.points[face[2]], a);
  const Point d = FromLight(a, light);
  return (d[0] * (u[1] * v[2] - u[2] * v[1])) + (d[1] * (u[2] * v[0] - u[0] * v[2])) +
             (d[2] * (u[0] * v[1] - u[1] * v[0])) <
         0;
}

// Triangles that run counter-clockwise from outside the volume, whose far end is at infinity.
std::vector<Vertex> VolumeOf(const Object& object, const Light& light, const Technique& technique) {
  const auto at = [&](unsigned i) {
    return Vertex{object.points[i][0], object.points[i][1], object.points[i][2], 1};
  };
  const auto beyond = [&](unsigned i) {
    const Point way = FromLight(object.points[i], light);
    return Vertex{way[0], way[1], way[2], 0};
  };
  std::vector<Vertex> volume;
  std::set<Edge> silhouette;
  for (const Face& face : object.faces) {
    const bool lit = IsLit(object, face, light);
    if (lit != technique.caps_from_lit_faces) continue;
    const auto [a, b, c] = lit ? face : Face{face[0], face[2], face[1]};
    if (technique.near_cap) volume.insert(volume.end(), {at(a), at(b), at(c)});
    if (technique.far_cap) volume.insert(volume.end(), {beyond(a), beyond(c), beyond(b)});
    for (const auto& [from, to] : {Edge{a, b}, Edge{b, c}, Edge{c, a}}) {
      if (silhouette.erase({to, from}) == 0) silhouette.insert({from, to});
    }
  }
  for (const auto& [a, b] : silhouette) {
    volume.insert(volume.end(), {at(b), at(a), beyond(b), at(a), beyond(a), beyond(b)});
  }
  return volume;
}

void Place(const World& world, const Object& object) {
  glMatrixMode(GL_PROJECTION);
  glLoadMatrixf(world.projection.data());
  glMatrixMode(GL_MODELVIEW);
  glLoadMatrixf(world.view.data());
  glMultMatrixf(object.model.data());
}

void DrawTriangles(const std::vector<Vertex>& corners) {
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(4, GL_FLOAT, 0, corners.data());
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size()));
}

}  // namespace

void DrawDepth(const World& world) {
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  for (const Object& object : world.objects) {
    std::vector<Vertex> corners;
    for (const Face& face : object.faces) {
      for (const unsigned i : face) {
        const auto [x, y, z] = object.points[i];
        corners.push_back({x, y, z, 1});
      }
    }
    Place(world, object);
    DrawTriangles(corners);
  }
}

void DrawVolumes(const World& world, const Light& light, const Technique& technique) {
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glClearStencil(kLit);
  glClear(GL_STENCIL_BUFFER_BIT);
  glDepthMask(GL_FALSE);
  for (const GLenum feature : {GL_STENCIL_TEST, GL_CULL_FACE, GL_DEPTH_CLAMP}) glEnable(feature);
  for (const Object& object : world.objects) {
    if (!object.casts_shadow) continue;
    const auto volume = VolumeOf(object, InObjectSpace(light, object.model), technique);
    Place(world, object);
    for (const auto& [culled, on_depth_fail] : {std::pair{GL_FRONT, GL_INCR}, {GL_BACK, GL_DECR}}) {
      glCullFace(culled);
      glStencilOp(GL_KEEP, on_depth_fail, GL_KEEP);
      DrawTriangles(volume);
    }
  }
  glPopAttrib();
}

std::vector<std::uint8_t> ReadMask() {
  std::vector<std::uint8_t> mask(std::size_t{kWidth} * kHeight);
  glReadPixels(0, 0, kWidth, kHeight, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, mask.data());
  return mask;
}

}  // namespace engine
