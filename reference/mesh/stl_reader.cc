#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <optional>
#include <string>

#include "reference/base/input_error.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh_file.h"

namespace gnomon {
namespace {

constexpr std::size_t kStlHeader = 84;  // Free text, and then the count of facets.
constexpr std::size_t kStlFacet = 50;

template <class Number>
Number StlNumber(std::string_view bytes, std::size_t at) {
  return boost::endian::endian_load<Number, 4, boost::endian::order::little>(
      reinterpret_cast<const unsigned char*>(&bytes[at]));
}

// Some exporters leave the count at 0, end the file with a few bytes more, or pad it with zeros.
std::size_t FacetsOfBinaryStl(std::string_view bytes) {
  if (bytes.size() < kStlHeader) throw InputError("the file is cut short within its header");
  const std::size_t counted = StlNumber<std::uint32_t>(bytes, kStlHeader - 4);
  const std::size_t held = (bytes.size() - kStlHeader) / kStlFacet;
  const bool is_padded =
      bytes.find_first_not_of('\0', kStlHeader + kStlFacet * counted) == std::string_view::npos;
  if (held == counted || (held > counted && is_padded)) return counted;
  if (counted == 0 && bytes.size() == kStlHeader + kStlFacet * held) return held;
  throw InputError(fmt::format("{}its header counts {} triangles, but it holds {}",
                               held < counted ? "the file is cut short: " : "", counted, held));
}

Mesh ParseBinaryStl(std::string_view bytes) {
  const std::size_t facets = FacetsOfBinaryStl(bytes);
  if (const auto cause = TooManyTriangles(facets)) throw InputError(*cause);
  Mesh mesh;
  for (std::size_t facet = 0; facet < facets; ++facet) {
    const auto vector = [&](std::size_t index) -> Vec3 {
      const std::size_t at = kStlHeader + kStlFacet * facet + 12 * index;
      return {StlNumber<float>(bytes, at), StlNumber<float>(bytes, at + 4),
              StlNumber<float>(bytes, at + 8)};
    };
    mesh.positions.insert(mesh.positions.end(), {vector(1), vector(2), vector(3)});
    mesh.normals.resize(mesh.positions.size(), vector(0));
    AddFace(LastThree(mesh), facet, mesh);
  }
  return mesh;
}

class StlText {
 public:
  StlText(std::string_view text, const Vec3d& origin) : lines_(text), mesh_{.origin = origin} {}

  Mesh Parse() && {
    lines_.Require("\"solid\"");
    if (!LowerCase(lines_.Word(0)).starts_with("solid")) lines_.Fail("expected \"solid\"");
    for (bool more = true; more; more = lines_.Next()) {
      for (std::size_t word = 0; word < lines_.words().size();) word = Take(word);
    }
    if (!ended_) lines_.Require("\"endsolid\"");
    return std::move(mesh_);
  }

 private:
  // Returns the next statement's place in the line. Unknown words, such as colours, are skipped.
  std::size_t Take(std::size_t word) {
    const std::size_t words = lines_.words().size();
    std::string keyword = LowerCase(lines_.Word(word++));
    if (keyword == "end" && word < words) keyword += LowerCase(lines_.Word(word++));
    const bool has_name = keyword.starts_with("solid") || keyword.starts_with("endsolid");
    if (has_name || keyword == "facet" || keyword == "endfacet") EndFacet();
    if (has_name || keyword == "facet") ended_ = keyword.starts_with("end");
    if (keyword == "facet") normal_ = word + 4 <= words ? lines_.PointOrNan(word + 1) : Vec3{};
    if (keyword == "vertex") {
      if (!normal_) lines_.Fail(R"(a "vertex" stands outside any "facet")");
      mesh_.positions.push_back(lines_.Point(word, mesh_.origin));
      mesh_.normals.push_back(normal_.value_or(Vec3{}));
    }
    return has_name ? words : word;
  }

  void EndFacet() {
    if (!std::exchange(normal_, std::nullopt)) return;
    const std::size_t vertices = mesh_.positions.size() - 3 * mesh_.triangles.size();
    if (vertices != 3) lines_.Fail(fmt::format("the facet has {} vertices, not 3", vertices));
    AddFace(LastThree(mesh_), lines_, mesh_);
  }

  LineReader lines_;
  Mesh mesh_;
  std::optional<Vec3> normal_;  // Of the facet that is open.
  bool ended_ = false;
};

}  // namespace

bool IsBinaryStl(std::string_view bytes) {
  // Unlike UTF-16, whose zeros are spread, a count of facets or a first facet has them together.
  const std::size_t end = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ? 2 : 1;
  if (bytes.substr(0, kStlHeader + kStlFacet).find(std::string(end, '\0')) !=
      std::string_view::npos) {
    return true;
  }
  return bytes.size() >= kStlHeader &&
         StlNumber<std::uint32_t>(bytes, kStlHeader - 4) == (bytes.size() - kStlHeader) / kStlFacet;
}

Mesh ParseStl(std::string_view bytes, const Vec3d& origin) {
  return IsBinaryStl(bytes) ? ParseBinaryStl(bytes) : StlText(bytes, origin).Parse();
}

}  // namespace gnomon
