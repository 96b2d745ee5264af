#include "dump.h"

#include <lodepng.h>

#include <fstream>
#include <stdexcept>

namespace engine {
namespace {

void Write(std::ostream& out, const Light& light);
void Write(std::ostream& out, const Object& object);

template <class Value>
void Write(std::ostream& out, const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    out << value;
  } else {
    out << '[';
    for (const auto& item : value) Write(out << (&item == value.data() ? "" : ", "), item);
    out << ']';
  }
}

void Write(std::ostream& out, const Light& light) {
  const auto [x, y, z, w] = light;
  if (w == 0) {
    Write(out << R"({"type": "directional", "direction": )", Point{-x, -y, -z});
  } else {
    Write(out << R"({"type": "point", "position": )", Point{x, y, z});
  }
  out << '}';
}

void Write(std::ostream& out, const Object& object) {
  Write(out << "\n  {\"matrix\": ", object.model);
  out << ", \"casts_shadow\": " << std::boolalpha << object.casts_shadow;
  Write(out << ",\n   \"batch\": {\"positions\": ", object.points);
  Write(out << ", \"triangles\": ", object.faces);
  out << "}}";
}

}  // namespace

void DumpScene(const World& world, int samples, const std::filesystem::path& path) {
  std::ofstream out(path);
  out.precision(9);  // Enough to give each float back.
  Write(out << R"({"version": 1, "matrix_order": "columns", "size": )",
        std::array{kWidth, kHeight});
  out << ", \"samples\": " << samples;
  Write(out << ",\n \"camera\": {\"clip_space\": \"opengl\",\n  \"view\": ", world.view);
  Write(out << ",\n  \"projection\": ", world.projection);
  Write(out << "},\n \"lights\": ", world.lights);
  Write(out << ",\n \"objects\": ", world.objects);
  if (!(out << "}\n").flush()) throw std::runtime_error("cannot write " + path.string());
}

void DumpMask(const std::vector<std::uint8_t>& mask, const std::filesystem::path& path) {
  if (lodepng::encode(path.string(), mask, kWidth, kHeight, LCT_GREY) != 0) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

}  // namespace engine
