#include "world.h"

#include <GL/gl.h>

#include <cmath>
#include <numbers>

namespace engine {
namespace {

// OpenGL's matrix stack serves as the maths library.
template <class Steps>
Matrix MatrixOf(const Steps& steps) {
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  steps();
  Matrix matrix;
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
  return matrix;
}

Object Placed(Object object, const Point& at, float degrees, const Point& axis) {
  object.model = MatrixOf([&] {
    glTranslatef(at[0], at[1], at[2]);
    glRotatef(degrees, axis[0], axis[1], axis[2]);
  });
  return object;
}

Object Ring(float radius, float thickness, unsigned around, unsigned across) {
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  const auto index = [&](unsigned i, unsigned j) { return (i % around * across) + (j % across); };
  Object ring;
  for (unsigned i = 0; i < around; ++i) {
    for (unsigned j = 0; j < across; ++j) {
      const float a = kTurn * static_cast<float>(i) / static_cast<float>(around);
      const float b = kTurn * static_cast<float>(j) / static_cast<float>(across);
      const float reach = radius + (thickness * std::cos(b));
      ring.points.push_back({reach * std::cos(a), reach * std::sin(a), thickness * std::sin(b)});
      ring.faces.push_back({index(i, j), index(i + 1, j), index(i + 1, j + 1)});
      ring.faces.push_back({index(i, j), index(i + 1, j + 1), index(i, j + 1)});
    }
  }
  return ring;
}

Object Crate() {
  Object crate;
  for (const float z : {-0.7F, 0.7F}) {
    for (const float y : {-0.7F, 0.7F}) {
      for (const float x : {-0.7F, 0.7F}) crate.points.push_back({x, y, z});
    }
  }
  crate.faces = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                 {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return crate;
}

Object Floor() {
  return {.points = {{-20, 0, -20}, {-20, 0, 20}, {20, 0, 20}, {20, 0, -20}},
          .faces = {{0, 1, 2}, {0, 2, 3}},
          .casts_shadow = false};
}

}  // namespace

World WorldAt(int frame) {
  const auto t = static_cast<float>(frame);
  const Matrix view = MatrixOf([&] {
    glTranslatef(0, 0, -5.5F - (3 * std::cos(t)));
    glRotatef(22, 1, 0, 0);
    glRotatef(47 * t, 0, 1, 0);
    glTranslatef(0, -1, 0);
  });
  return {
      .view = view,
      .projection = MatrixOf([] { glFrustum(-0.3, 0.34, -0.26, 0.22, 0.5, 22); }),
      .lights = {{3 * std::cos(t), 6, 2, 1}, {-0.6F, 0.7F, 0.3F, 0}},
      .objects = {Placed(Floor(), {0, 0, 0}, 0, {0, 1, 0}),
                  Placed(Crate(), {-1.6F, 0.7F, 0.4F}, 30 + (11 * t), {0, 1, 0}),
                  Placed(Ring(1.2F, 0.3F, 24, 12), {0.6F, 2.2F, 0}, 55 + (23 * t), {1, 0.3F, 0}),
                  Placed(Ring(0.8F, 0.35F, 7, 4), {1.8F, 0.5F, 1}, 17 * t, {0, 1, 0.2F})}};
}

}  // namespace engine
