#pragma once

#include <cstddef>

#include "reference/json/json_field.h"
#include "reference/mesh/shapes.h"

namespace gnomon {

inline constexpr std::size_t kMaxLights = 256;
inline constexpr std::size_t kMaxObjects = 65'536;

// Of an object that has a "shape".
int ReadDetail(const JsonField& object, Shape shape);

// Keeps a scene's lights, objects and triangles within their limits. Throws InputError with the
// place of the first that is too many.
class SceneTotals {
 public:
  // Counts all that the text alone tells, so that no shape is made for a scene that is too large.
  explicit SceneTotals(const JsonField& root);

  // For an object whose triangles are no shape's.
  void AddTriangles(const JsonField& object, std::size_t count);

 private:
  void AddLights(const JsonField& owner);
  void AddObjects(const JsonField& list);

  std::size_t lights_ = 0;
  std::size_t objects_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace gnomon
