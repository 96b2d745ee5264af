#pragma once

#include <dxgiformat.h>

#include <cstddef>
#include <optional>

#include "reference/frame/surface.h"

namespace gnomon::dxgi {

inline constexpr DXGI_FORMAT kColorFormat = DXGI_FORMAT_R8G8B8A8_UNORM;

// A format's name lists its parts from the low bits up (Direct3D 11.3, section 19.1.3.1), so depth
// comes first, and stencil has the byte after it.
struct DepthFormats {
  DXGI_FORMAT attached;
  DXGI_FORMAT typeless;  // Of a texture that shaders read too.
  DXGI_FORMAT depth_fetched;
  DXGI_FORMAT stencil_fetched;
  std::size_t pixel_size;
};

// None for a format that DXGI lacks.
constexpr std::optional<DepthFormats> DxgiFormatsOf(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8:
      return DepthFormats{DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_R24G8_TYPELESS,
                          DXGI_FORMAT_R24_UNORM_X8_TYPELESS, DXGI_FORMAT_X24_TYPELESS_G8_UINT, 4};
    case DepthFormat::kD32FS8:
      return DepthFormats{DXGI_FORMAT_D32_FLOAT_S8X24_UINT, DXGI_FORMAT_R32G8X24_TYPELESS,
                          DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS, DXGI_FORMAT_X32_TYPELESS_G8X24_UINT,
                          8};
    case DepthFormat::kD16:
      return DepthFormats{DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_UNORM,
                          DXGI_FORMAT_UNKNOWN, 2};
    case DepthFormat::kD32F:
      return DepthFormats{DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT,
                          DXGI_FORMAT_UNKNOWN, 4};
    case DepthFormat::kD16S8:
    case DepthFormat::kD24:
    case DepthFormat::kS8: break;
  }
  return std::nullopt;
}

// For a surface that names none.
inline constexpr DepthFormat kOwnDepthFormat = DepthFormat::kD24S8;

// That of a view which reads the plane. The depth format does not matter for colour.
constexpr DXGI_FORMAT FetchedFormatOf(DepthFormat format, Plane plane) {
  if (plane == Plane::kColor) return kColorFormat;
  const DepthFormats formats = DxgiFormatsOf(format).value();
  return plane == Plane::kDepth ? formats.depth_fetched : formats.stencil_fetched;
}

}  // namespace gnomon::dxgi
