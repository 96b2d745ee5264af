// Vulkan's transfer commands. No pass may be open.
#pragma once

#include "drivers/vulkan/gpu_image.h"
#include "reference/frame/surface_commands.h"

namespace gnomon::vulkan {

// Not for a resolve of depth or stencil, which only a pass can do.
void CopyImage(const LogicalDevice& device, Commands& commands, const CopySurface& copy,
               GpuImage& from, GpuImage& to);

// One call for each plane, with all of its layers.
void WriteImage(const LogicalDevice& device, Commands& commands, const UpdateSurface& update,
                GpuImage& to);

// For an image that has the blue channel first, in either direction.
void SwapRedAndBlue(Image<Rgba8>& image);

}  // namespace gnomon::vulkan
