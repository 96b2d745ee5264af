
#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "reference/mesh/guards/guards.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/text_faces.h"

namespace gnomon {
namespace {

class TextCleaner {
 public:
  TextCleaner(std::string_view text, const Vec3d& origin) : lines_(text), origin_(origin) {}

  GuardedFile Clean() && {
    lines_.Require("\"solid\"");
    if (!KeywordAt(0).starts_with("solid")) lines_.Fail("expected \"solid\"");
    for (bool more = true; more; more = lines_.Next()) {
      for (std::size_t word = 0; word < lines_.words().size();) word += Take(word);
    }
    if (!ended_) lines_.Require("\"endsolid\"");
    return {".stl", std::move(stl_), origin_, triangles_};
  }

 private:
  // Some exporters write "end facet" and "end solid".
  std::string KeywordAt(std::size_t word) const {
    std::string keyword = LowerCase(lines_.Word(word));
    if (keyword == "end" && word + 1 < lines_.words().size())
      keyword += LowerCase(lines_.Word(word + 1));
    return keyword;
  }

  // Returns how many words the statement has. Unknown ones, such as colours, are skipped.
  std::size_t Take(std::size_t word) {
    const std::string keyword = KeywordAt(word);
    const std::size_t rest = lines_.words().size() - word;
    if (keyword.starts_with("solid") || keyword.starts_with("endsolid")) {
      EndFacet();
      ended_ = keyword.starts_with("endsolid");
      stl_ += ended_ ? "endsolid" : "solid";
      if (!ended_ && rest > 1) stl_.append(" ").append(lines_.Word(word + 1));
      stl_ += '\n';
      return rest;
    }
    if (keyword == "facet") {
      EndFacet();
      vertices_ = 0;
      ended_ = false;
      triangles_ = WithFace(triangles_, 3, lines_);
      stl_.append("facet normal ").append(NormalAt(word + 2)) += '\n';
    } else if (keyword == "vertex") {
      if (!vertices_) lines_.Fail(R"(a "vertex" stands outside any "facet")");
      ++*vertices_;
      stl_.append("vertex ").append(PointText(lines_, word + 1, origin_)) += '\n';
    } else if (keyword == "endfacet") {
      EndFacet();
    }
    return keyword.size() > lines_.Word(word).size() ? 2 : 1;
  }

  // Programs give a collapsed triangle's normal as NaN, in their C library's spelling.
  std::string NormalAt(std::size_t first) const {
    const bool is_known = first + 3 <= lines_.words().size() &&
                          IsFinite({lines_.FloatOrNan(first), lines_.FloatOrNan(first + 1),
                                    lines_.FloatOrNan(first + 2)});
    return is_known ? PointText(lines_, first) : "0 0 0";
  }

  void EndFacet() {
    if (vertices_.value_or(3) != 3) {
      lines_.Fail(fmt::format("the facet has {} vertices, not 3", *vertices_));
    }
    vertices_.reset();
  }

  LineReader lines_;
  Vec3d origin_;
  std::string stl_;
  std::optional<std::size_t> vertices_;  // Of the facet that is open.
  std::size_t triangles_ = 0;
  bool ended_ = false;
};

}  // namespace

GuardedFile CleanStl(std::string_view bytes, const Vec3d& origin) {
  if (IsBinaryStl(bytes)) return {".stl", ExactBinaryStl(bytes), {}, TrianglesOfBinaryStl(bytes)};
  return TextCleaner(bytes, origin).Clean();
}

}  // namespace gnomon
