#include "drivers/d3d9/vertex_elements.h"

#include <algorithm>

namespace gnomon::d3d9 {

std::vector<VertexElement> ElementsOf(Shader shader, const VertexLayout& layout) {
  std::vector<VertexElement> elements{{0, layout.position, layout.position_size, kPositionInput}};
  if (UsesVertexColor(shader)) elements.push_back({0, layout.color, 4, kColorInput});
  if (TextureCount(shader) > 0) elements.push_back({0, layout.uv0, 2, kUvInputs[0]});
  if (TextureCount(shader) > 1) elements.push_back({0, layout.uv1, 2, kUvInputs[1]});
  std::ranges::sort(elements);

  std::array<int, kMaxStreams> ends{};
  for (VertexElement& element : elements) {
    while (ends[element.stream] > element.offset) ++element.stream;
    ends[element.stream] = element.offset + element.size;
  }
  std::ranges::sort(elements);
  return elements;
}

}  // namespace gnomon::d3d9
