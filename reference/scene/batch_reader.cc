#include "reference/scene/batch_reader.h"

#include <fmt/format.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

// Here a float still tells the texels of a 256-texel image apart.
constexpr double kMaxUv = 65'536;

Vec3 ReadNormal(const JsonField& field) { return Narrow(Normalize(ReadDirection(field))); }
Vec3 ReadVertexColor(const JsonField& field) { return Narrow(ReadColor(field)); }

Vec2 ReadUv(const JsonField& field) {
  const std::vector<JsonField> items = field.List(2, 2);
  return {static_cast<float>(items[0].Number(-kMaxUv, kMaxUv)),
          static_cast<float>(items[1].Number(-kMaxUv, kMaxUv))};
}

// Empty if the batch lacks the key.
template <class Value>
std::vector<Value> ReadPerPosition(const JsonField& batch, std::string_view key,
                                   std::size_t positions, Value (*read)(const JsonField&)) {
  std::vector<Value> values;
  const auto list = batch.Find(key);
  if (!list) return values;
  for (const JsonField& item : list->List(0, 3 * kMaxTriangles)) values.push_back(read(item));
  if (values.size() != positions) {
    list->Fail(fmt::format("expected one for each of the {} positions, found {}", positions,
                           values.size()));
  }
  return values;
}

}  // namespace

Mesh ReadBatch(const JsonField& field) {
  field.AllowKeys({"positions", "triangles", "normals", "colors", "uvs"});
  Mesh mesh;
  for (const JsonField& item : field.Get("positions").List(3, 3 * kMaxTriangles)) {
    mesh.positions.push_back(Narrow(ReadVector(item)));
  }
  const std::size_t count = mesh.positions.size();
  const auto index = [&](const JsonField& corner) {
    return static_cast<std::uint32_t>(corner.Integer(0, static_cast<int>(count) - 1));
  };
  for (const JsonField& item : field.Get("triangles").List(1, kMaxTriangles)) {
    const std::vector<JsonField> corners = item.List(3, 3);
    mesh.triangles.push_back({index(corners[0]), index(corners[1]), index(corners[2])});
  }
  mesh.normals = ReadPerPosition(field, "normals", count, ReadNormal);
  mesh.colors = ReadPerPosition(field, "colors", count, ReadVertexColor);
  mesh.uvs = ReadPerPosition(field, "uvs", count, ReadUv);
  return mesh;
}

}  // namespace gnomon
