// Microsoft's headers, in the order that they need.
#pragma once

// clang-format off
#include <dxgi1_4.h>
#include <d3d12.h>
#include <dxguids.h>
#define D3DX12_NO_STATE_OBJECT_HELPERS
#define D3DX12_NO_CHECK_FEATURE_SUPPORT_CLASS
#include <d3dx12.h>
#include <wrl/client.h>
// clang-format on

namespace gnomon::d3d12 {

using Microsoft::WRL::ComPtr;

// These are newer than Debian 12's headers.
inline constexpr auto kOptions18 = static_cast<D3D12_FEATURE>(47);
struct Options18 {
  BOOL render_passes_valid = FALSE;
};
inline constexpr unsigned kBindReadOnlyDepth = 0x8;  // Two D3D12_RENDER_PASS_FLAGS.
inline constexpr unsigned kBindReadOnlyStencil = 0x10;

}  // namespace gnomon::d3d12
