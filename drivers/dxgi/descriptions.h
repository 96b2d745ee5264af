// Direct3D 11 and 12 give their structures the same members, and their enumerators the same
// numbers. Each function here fills the structure of either.
#pragma once

#include <dxgiformat.h>
#include <windows.h>

#include <array>
#include <limits>
#include <tuple>
#include <vector>

#include "drivers/dxgi/shader_code.h"
#include "reference/frame/api_rules.h"

namespace gnomon::dxgi {

// Many of the enumerations have no 0, so this is not valid until those members are set.
template <class Structure>
Structure Zeroed() {
  return {};  // NOLINT(bugprone-invalid-enum-default-initialization)
}

template <class Enum>
void SetNumber(Enum& member, int number) {
  member = static_cast<Enum>(number);
}

// Direct3D has Compare, StencilOp and CullMode in the same order, from 1.
template <class Enum, class Ours>
void SetFrom1(Enum& member, Ours value) {
  SetNumber(member, 1 + static_cast<int>(value));
}

constexpr BOOL ToBool(bool value) { return value ? TRUE : FALSE; }

inline RECT CornersOf(const Rect& rect) { return {rect.x, rect.y, rect.right(), rect.bottom()}; }

template <class Box>
Box DescribeBox(const Rect& rect) {
  const UINT x = rect.x;
  const UINT y = rect.y;
  return {.left = x,
          .top = y,
          .front = 0,
          .right = x + rect.width,
          .bottom = y + rect.height,
          .back = 1};
}

// A key holds all that the description after it reads.
inline auto ViewportKeyOf(const State& state, const Target& bound) {
  return std::tuple(ViewportOf(state, bound), state.depth.range_min, state.depth.range_max);
}
using ViewportKey = decltype(ViewportKeyOf({}, {}));

template <class Viewport>
Viewport DescribeViewport(const ViewportKey& key) {
  const auto& [rect, min_depth, max_depth] = key;
  return {.TopLeftX = static_cast<float>(rect.x),
          .TopLeftY = static_cast<float>(rect.y),
          .Width = static_cast<float>(rect.width),
          .Height = static_cast<float>(rect.height),
          .MinDepth = min_depth,
          .MaxDepth = max_depth};
}

inline auto RasterizerKeyOf(const State& state) {
  return std::tuple(state.cull, state.front_face, state.depth.clamp, state.depth.bias_constant,
                    state.depth.bias_slope);
}
using RasterizerKey = decltype(RasterizerKeyOf({}));

template <class Description>
Description DescribeRasterizer(const State& state) {
  constexpr int kSolid = 3;
  auto description = Zeroed<Description>();
  SetNumber(description.FillMode, kSolid);
  SetFrom1(description.CullMode, state.cull);
  description.FrontCounterClockwise = ToBool(state.front_face == Winding::kCounterClockwise);
  description.DepthBias = state.depth.bias_constant;
  description.SlopeScaledDepthBias = state.depth.bias_slope;
  description.DepthClipEnable = ToBool(!state.depth.clamp);
  return description;
}

// There is no two-sided switch.
inline const StencilFace& BackOf(const StencilState& stencil) {
  return stencil.two_sided ? stencil.back : stencil.front;
}

inline auto DepthStencilKeyOf(const State& state) {
  const auto key_of = [](const StencilFace& face) {
    return std::tuple(face.on_stencil_fail, face.on_depth_fail, face.on_pass, face.compare,
                      face.read_mask, face.write_mask);
  };
  return std::tuple(state.depth.test, state.depth.write, state.depth.compare, state.stencil.test,
                    key_of(state.stencil.front), key_of(BackOf(state.stencil)));
}
using DepthStencilKey = decltype(DepthStencilKeyOf({}));

// With the front's masks for both faces.
template <class Description>
Description DescribeDepthStencil(const State& state) {
  const auto set_face = [](auto& described, const StencilFace& face) {
    SetFrom1(described.StencilFailOp, face.on_stencil_fail);
    SetFrom1(described.StencilDepthFailOp, face.on_depth_fail);
    SetFrom1(described.StencilPassOp, face.on_pass);
    SetFrom1(described.StencilFunc, face.compare);
  };
  auto description = Zeroed<Description>();
  description.DepthEnable = ToBool(state.depth.test);
  SetNumber(description.DepthWriteMask, ToBool(state.depth.write));
  SetFrom1(description.DepthFunc, state.depth.compare);
  description.StencilEnable = ToBool(state.stencil.test);
  description.StencilReadMask = state.stencil.front.read_mask;
  description.StencilWriteMask = state.stencil.front.write_mask;
  set_face(description.FrontFace, state.stencil.front);
  set_face(description.BackFace, BackOf(state.stencil));
  return description;
}

// Direct3D would apply both kinds of coverage to a single sample too (sections 17.17 and 17.18).
inline auto BlendKeyOf(const State& state, const Target& bound) {
  return std::tuple(state.blend, state.color_mask, bound.samples > 1 && state.alpha_to_coverage);
}
using BlendKey = decltype(BlendKeyOf({}, {}));

inline UINT SampleMaskOf(const State& state, const Target& bound) {
  return bound.samples > 1 ? ~0xffU | state.sample_mask : ~0U;
}

// Of the source and the target. Alpha may not name a colour, so its source has a factor of its own.
constexpr std::array<int, 3> FactorsOf(Blend blend) {
  enum : std::uint8_t {
    kZero = 1,
    kOne = 2,
    kSourceAlpha = 5,
    kInverseSourceAlpha = 6,
    kTargetsAlpha = 7,
    kTargetsColor = 9
  };
  if (blend == Blend::kAdd) return {kOne, kOne, kOne};
  if (blend == Blend::kAlpha) return {kSourceAlpha, kInverseSourceAlpha, kSourceAlpha};
  if (blend == Blend::kMultiply) return {kTargetsColor, kZero, kTargetsAlpha};
  return {kOne, kZero, kOne};
}

template <class Description>
Description DescribeBlend(const BlendKey& key) {
  constexpr int kAdd = 1;
  const auto [blend, color_mask, alpha_to_coverage] = key;
  const auto [source, target, source_alpha] = FactorsOf(blend);
  auto description = Zeroed<Description>();
  description.AlphaToCoverageEnable = ToBool(alpha_to_coverage);
  for (auto& each : description.RenderTarget) {
    each.BlendEnable = ToBool(blend != Blend::kOff);
    SetNumber(each.SrcBlend, source);
    SetNumber(each.DestBlend, target);
    SetNumber(each.BlendOp, kAdd);
    SetNumber(each.SrcBlendAlpha, source_alpha);
    SetNumber(each.DestBlendAlpha, target);
    SetNumber(each.BlendOpAlpha, kAdd);
    each.RenderTargetWriteMask = static_cast<UINT8>(color_mask);
  }
  return description;
}

inline auto LayoutKeyOf(const State& state) {
  const VertexLayout& at = state.layout;
  return std::tuple(state.shader, at.position, at.position_size, at.color, at.uv0, at.uv1);
}
using LayoutKey = decltype(LayoutKeyOf({}));

// All are in slot 0, and step with each vertex.
template <class Element>
std::vector<Element> DescribeLayout(const State& state) {
  std::vector<Element> elements;
  const auto add = [&](const dxbc::Semantic& semantic, DXGI_FORMAT format, int offset) {
    Element& element = elements.emplace_back();
    element.SemanticName = semantic.name;
    element.SemanticIndex = semantic.index;
    element.Format = format;
    element.AlignedByteOffset = offset * sizeof(float);
  };
  const VertexLayout& at = state.layout;
  add(kPosition,
      at.position_size == 3 ? DXGI_FORMAT_R32G32B32_FLOAT : DXGI_FORMAT_R32G32B32A32_FLOAT,
      at.position);
  if (UsesVertexColor(state.shader)) add(kColor, DXGI_FORMAT_R32G32B32A32_FLOAT, at.color);
  if (TextureCount(state.shader) > 0) add(kUv[0], DXGI_FORMAT_R32G32_FLOAT, at.uv0);
  if (TextureCount(state.shader) > 1) add(kUv[1], DXGI_FORMAT_R32G32_FLOAT, at.uv1);
  return elements;
}

template <class Description>
Description DescribeSampler(Filter filter, Wrap wrap) {
  enum : std::uint8_t { kPoint = 0, kLinearInOneLevel = 0x14, kRepeat = 1, kClamp = 3 };
  auto description = Zeroed<Description>();
  SetNumber(description.Filter, filter == Filter::kBilinear ? kLinearInOneLevel : kPoint);
  SetNumber(description.AddressU, wrap == Wrap::kRepeat ? kRepeat : kClamp);
  description.AddressW = description.AddressV = description.AddressU;
  description.MaxAnisotropy = 1;
  SetFrom1(description.ComparisonFunc, Compare::kNever);
  description.MaxLOD = std::numeric_limits<float>::max();
  return description;
}

// Any kind of view, but for its format. `plain` is the kind's dimension for a plain
// texture, which is followed by that of an array, and by the same two with several samples.
template <class Description>
Description DescribeView(int plain, int samples, int layers, const SurfaceView& view) {
  auto description = Zeroed<Description>();
  SetNumber(description.ViewDimension, plain + (samples > 1 ? 2 : 0) + (layers > 1 ? 1 : 0));
  const auto set_layers = [&](auto& part) {
    part.FirstArraySlice = view.layer;
    part.ArraySize = view.layers;
  };
  const auto set_level = [&](auto& part) {
    if constexpr (requires { part.MipSlice; }) {
      part.MipSlice = view.level;
    } else {
      part.MostDetailedMip = view.level;
      part.MipLevels = 1;
    }
  };
  if (samples > 1) {
    set_layers(description.Texture2DMSArray);
  } else if (layers > 1) {
    set_level(description.Texture2DArray);
    set_layers(description.Texture2DArray);
  } else {
    set_level(description.Texture2D);
  }
  return description;
}

}  // namespace gnomon::dxgi
