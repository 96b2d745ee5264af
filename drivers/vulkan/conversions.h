// A frame's values in Vulkan's terms.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

#include "reference/frame/state.h"

namespace gnomon::vulkan {

inline constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
// The only order in which most windows come.
inline constexpr VkFormat kBlueFirstFormat = VK_FORMAT_B8G8R8A8_UNORM;

constexpr VkFormat ToVulkan(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return VK_FORMAT_D24_UNORM_S8_UINT;
    case DepthFormat::kD32FS8: return VK_FORMAT_D32_SFLOAT_S8_UINT;
    case DepthFormat::kD16S8: return VK_FORMAT_D16_UNORM_S8_UINT;
    case DepthFormat::kD16: return VK_FORMAT_D16_UNORM;
    case DepthFormat::kD24: return VK_FORMAT_X8_D24_UNORM_PACK32;
    case DepthFormat::kD32F: return VK_FORMAT_D32_SFLOAT;
    case DepthFormat::kS8: return VK_FORMAT_S8_UINT;
  }
  return VK_FORMAT_UNDEFINED;
}

constexpr VkRect2D ToVulkan(const Rect& rect) {
  return {{rect.x, rect.y},
          {static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)}};
}

constexpr VkOffset3D OffsetOf(const Rect& rect) { return {rect.x, rect.y, 0}; }

constexpr VkExtent3D ExtentOf(const Rect& rect) {
  return {ToVulkan(rect).extent.width, ToVulkan(rect).extent.height, 1};
}

// Vulkan numbers aspects, comparisons, stencil operations, cull modes, windings and channels as we
// do.
constexpr VkImageAspectFlags AspectOf(Plane plane) { return 1U << static_cast<int>(plane); }
constexpr VkCompareOp ToVulkan(Compare compare) { return static_cast<VkCompareOp>(compare); }
constexpr VkStencilOp ToVulkan(StencilOp op) { return static_cast<VkStencilOp>(op); }
constexpr VkCullModeFlags ToVulkan(CullMode cull) { return static_cast<VkCullModeFlags>(cull); }
constexpr VkFrontFace ToVulkan(Winding winding) { return static_cast<VkFrontFace>(winding); }
constexpr VkColorComponentFlags ToVulkan(ColorMask mask) {
  return static_cast<VkColorComponentFlags>(mask);
}

constexpr VkImageAspectFlags AspectsOf(const Planes& planes) {
  VkImageAspectFlags aspects = 0;
  for (const Plane plane : ValuesOf<Plane>()) aspects |= planes.Has(plane) ? AspectOf(plane) : 0;
  return aspects;
}

constexpr VkSampleCountFlagBits SampleCount(int samples) {
  return static_cast<VkSampleCountFlagBits>(samples);
}

constexpr VkBool32 Flag(bool on) { return on ? VK_TRUE : VK_FALSE; }

constexpr std::uint32_t BytesIn(int floats) {
  return static_cast<std::uint32_t>(floats * sizeof(float));
}

}  // namespace gnomon::vulkan
