// One set of names for Direct3D 8 and 9. GNOMON_DIRECT3D says which is being compiled.
#pragma once

#if GNOMON_DIRECT3D == 8
#include <d3d8.h>
#else
#include <d3d9.h>
#endif
#include <wrl/client.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "drivers/windows/system.h"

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
#endif

inline constexpr D3DFORMAT kColorFormat = D3DFMT_A8R8G8B8;
inline constexpr D3DFORMAT kDepthFormat = D3DFMT_D24S8;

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

}  // namespace gnomon::d3d9
