// One set of names for Direct3D 8 and 9. GNOMON_DIRECT3D says which is being compiled.
#pragma once

#if GNOMON_DIRECT3D == 8
#include <d3d8.h>
#else
#include <d3d9.h>
#endif
#include <wrl/client.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "drivers/windows/system.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d9 {

using Microsoft::WRL::ComPtr;

#if GNOMON_DIRECT3D == 8
inline constexpr const char* kLibraryName = "d3d8.dll";
using IDirect3d = IDirect3D8;
using IDevice = IDirect3DDevice8;
using ISurface = IDirect3DSurface8;
using ITexture = IDirect3DTexture8;
using IVertexBuffer = IDirect3DVertexBuffer8;
using IIndexBuffer = IDirect3DIndexBuffer8;
using AdapterIdentifier = D3DADAPTER_IDENTIFIER8;
using Caps = D3DCAPS8;
using Viewport = D3DVIEWPORT8;
using LockedBytes = BYTE*;
using SamplerState = D3DTEXTURESTAGESTATETYPE;
inline constexpr std::array kFilterStates{D3DTSS_MINFILTER, D3DTSS_MAGFILTER};
inline constexpr std::array kAddressStates{D3DTSS_ADDRESSU, D3DTSS_ADDRESSV};
inline constexpr D3DFORMAT kFloatDepthFormat = D3DFMT_UNKNOWN;
#else
inline constexpr const char* kLibraryName = "d3d9.dll";
using IDirect3d = IDirect3D9;
using IDevice = IDirect3DDevice9;
using ISurface = IDirect3DSurface9;
using ITexture = IDirect3DTexture9;
using IVertexBuffer = IDirect3DVertexBuffer9;
using IIndexBuffer = IDirect3DIndexBuffer9;
using AdapterIdentifier = D3DADAPTER_IDENTIFIER9;
using Caps = D3DCAPS9;
using Viewport = D3DVIEWPORT9;
using LockedBytes = void*;
using SamplerState = D3DSAMPLERSTATETYPE;
inline constexpr std::array kFilterStates{D3DSAMP_MINFILTER, D3DSAMP_MAGFILTER};
inline constexpr std::array kAddressStates{D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV};
inline constexpr D3DFORMAT kFloatDepthFormat = D3DFMT_D32F_LOCKABLE;
#endif

inline constexpr D3DFORMAT kColorFormat = D3DFMT_A8R8G8B8;

// For a surface that names none.
inline constexpr DepthFormat kOwnDepthFormat = DepthFormat::kD24S8;

// D3DFMT_UNKNOWN for one that Direct3D lacks.
constexpr D3DFORMAT ToD3dFormat(std::optional<DepthFormat> format) {
  switch (format.value_or(kOwnDepthFormat)) {
    case DepthFormat::kD24S8: return D3DFMT_D24S8;
    case DepthFormat::kD16: return D3DFMT_D16;
    case DepthFormat::kD24: return D3DFMT_D24X8;
    case DepthFormat::kD32F: return kFloatDepthFormat;
    case DepthFormat::kD32FS8:
    case DepthFormat::kD16S8:
    case DepthFormat::kS8: break;
  }
  return D3DFMT_UNKNOWN;
}

inline RECT CornersOf(const Rect& rect) { return {rect.x, rect.y, rect.right(), rect.bottom()}; }

constexpr bool HasAll(DWORD flags, DWORD wanted) { return (flags & wanted) == wanted; }

// As windows::Check, but it names Direct3D's own errors.
inline void Check(HRESULT result, std::string_view call) {
  for (const auto& [error, name] : {std::pair{D3DERR_DEVICELOST, "D3DERR_DEVICELOST"},
                                    {D3DERR_DEVICENOTRESET, "D3DERR_DEVICENOTRESET"},
                                    {D3DERR_INVALIDCALL, "D3DERR_INVALIDCALL"},
                                    {D3DERR_NOTAVAILABLE, "D3DERR_NOTAVAILABLE"},
                                    {D3DERR_OUTOFVIDEOMEMORY, "D3DERR_OUTOFVIDEOMEMORY"}}) {
    if (result == error) throw std::runtime_error(std::string(call) + " failed: " + name);
  }
  windows::Check(result, call);
}

// Calls a method that creates a resource. Direct3D 9 gave each a last parameter, for sharing it.
template <class Resource, class Method, class... Arguments>
ComPtr<Resource> Create(IDevice& device, Method method, std::string_view call,
                        Arguments... arguments) {
  ComPtr<Resource> resource;
#if GNOMON_DIRECT3D == 8
  Check((device.*method)(arguments..., resource.GetAddressOf()), call);
#else
  Check((device.*method)(arguments..., resource.GetAddressOf(), nullptr), call);
#endif
  return resource;
}

inline std::uint8_t LevelOf(float value) {
  return static_cast<std::uint8_t>(std::lround(value * 255));
}

// A D3DCOLOR, like a pixel of A8R8G8B8, has alpha in its high byte and blue in its low one.
inline std::uint32_t PackedColor(const Float4& color) {
  std::uint32_t packed = 0;
  for (const int channel : {3, 0, 1, 2}) packed = packed << 8 | LevelOf(color[channel]);
  return packed;
}

// Converts a pixel in memory, either way.
constexpr Rgba8 WithRedAndBlueSwapped(const Rgba8& pixel) {
  return {pixel[2], pixel[1], pixel[0], pixel[3]};
}

}  // namespace gnomon::d3d9
