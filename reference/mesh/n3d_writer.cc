
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "reference/mesh/line_reader.h"
#include "reference/mesh/own_formats.h"
#include "reference/mesh/winged_edges.h"

namespace gnomon {
namespace {

// Many readers give each corner a vertex of its own, which would soon pass Nebula's limit.
Mesh WithSharedVertices(const Mesh& mesh) {
  Mesh shared{.triangles = mesh.triangles, .origin = mesh.origin};
  std::map<std::array<float, 8>, std::uint32_t> index_of;
  std::vector<std::uint32_t> renumbered;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3 p = mesh.positions[vertex];
    const Vec3 n = mesh.normals.empty() ? Vec3{} : mesh.normals[vertex];
    const Vec2 uv = mesh.uvs.empty() ? Vec2{} : mesh.uvs[vertex];
    const auto [entry, is_new] = index_of.try_emplace({p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y},
                                                      static_cast<std::uint32_t>(index_of.size()));
    renumbered.push_back(entry->second);
    if (!is_new) continue;
    shared.positions.push_back(p);
    if (!mesh.normals.empty()) shared.normals.push_back(n);
    if (!mesh.uvs.empty()) shared.uvs.push_back(uv);
  }
  for (Triangle& triangle : shared.triangles) {
    for (std::uint32_t& corner : triangle) corner = renumbered[corner];
  }
  return shared;
}

// position/uv/normal/colour. Nebula reads the first number, but its tools and OBJ readers need all.
std::string CornerText(std::uint32_t vertex, const N3dFile& file) {
  const std::string number = std::to_string(vertex + 1);
  std::string text = number;
  for (const bool present : {!file.mesh.uvs.empty(), !file.mesh.normals.empty(), file.has_colors}) {
    text += '/';
    if (present) text += number;
  }
  text.erase(text.find_last_not_of('/') + 1);
  return text;
}

void AppendEdgesAndFaces(const N3dFile& file, std::string_view line_end, std::string& text) {
  for (const auto& [from, to, first_wing, second_wing] : WingedEdgesOf(file.mesh)) {
    text += fmt::format("we {} {} {} {}{}", from, to, first_wing, second_wing, line_end);
  }
  for (const auto& [a, b, c] : file.mesh.triangles) {
    text += fmt::format("f {} {} {}{}", CornerText(a, file), CornerText(b, file),
                        CornerText(c, file), line_end);
  }
}

// Comments and blank lines stay.
std::string WithoutEdgesAndFaces(std::string_view n3d) {
  constexpr std::array<std::string_view, 5> kDropped{"we", "f", "fn", "t", "q"};
  std::string text;
  std::string_view unread = n3d;
  for (auto line = LineReader::WithContinuations(n3d); line.Next();) {
    if (std::ranges::find(kDropped, line.Word(0)) == kDropped.end()) continue;
    text += unread.substr(0, line.Word(0).data() - unread.data());
    text.erase(text.find_last_not_of(" \t") + 1);
    unread = line.rest();
  }
  text += unread;
  // DOS's end-of-text mark would hide from Nebula what is appended. The reader takes it for a
  // blank.
  while (text.ends_with('\x1a')) text.pop_back();
  std::ranges::replace(text, '\x1a', ' ');
  return text;
}

std::string_view LineEndOf(std::string_view text) {
  for (const std::string_view end : {"\r\n", "\n"}) {
    if (text.find(end) != std::string_view::npos) return end;
  }
  return "\r";
}

// True if the last line has no end, or is continued by a backslash.
bool JoinsWhatIsAppended(const std::string& text) {
  if (!text.ends_with('\n') && !text.ends_with('\r')) return true;
  const std::string longer = text + "appended";
  auto line = LineReader::WithContinuations(longer);
  while (!line.rest().empty()) line.Next();
  return line.words().size() > 1;
}

}  // namespace

std::string N3dText(const Mesh& mesh) {
  const N3dFile file{.mesh = WithSharedVertices(mesh)};
  std::string text;
  const auto add_position = [&](const auto& p) {
    text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  };
  for (const Vec3& position : file.mesh.positions) {
    // Only a far mesh needs the digits of a double.
    if (mesh.origin == Vec3d{}) {
      add_position(position);
    } else {
      add_position(mesh.origin + Widen(position));
    }
  }
  for (const Vec2& uv : file.mesh.uvs) text += fmt::format("vt {} {}\n", uv.x, uv.y);
  for (const Vec3& n : file.mesh.normals) text += fmt::format("vn {} {} {}\n", n.x, n.y, n.z);
  AppendEdgesAndFaces(file, "\n", text);
  return text;
}

std::string WithNewWingedEdges(std::string_view n3d) {
  const N3dFile file = ParseN3d(n3d);
  const std::string_view line_end = LineEndOf(n3d);
  std::string text = WithoutEdgesAndFaces(n3d);
  // After a lone CR, an LF would only make a CRLF of it.
  while (JoinsWhatIsAppended(text)) text += text.ends_with('\r') ? "\r" : line_end;
  AppendEdgesAndFaces(file, line_end, text);
  return text;
}

}  // namespace gnomon
