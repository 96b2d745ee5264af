#pragma once

#include <array>
#include <utility>

namespace gnomon {

// Variables for a Windows driver, unless the user has set them.
inline constexpr std::array<std::pair<const char*, const char*>, 6> kDxvkDefaults{{
    // Otherwise DXVK replaces each pipeline with one that it optimizes in the background, and a
    // verdict depends on whether an earlier frame has used the pipeline.
    {"DXVK_CONFIG", "d3d9.deviceLossOnFocusLoss = True; dxvk.enableGraphicsPipelineLibrary = True"},
    // DXVK 2.6 deadlocks if a device is released while it still queues the cache's pipelines. Some
    // frames need a new device, and each adds to the cache, which outlives a restart.
    {"DXVK_STATE_CACHE", "0"},
    {"DXVK_SHADER_CACHE", "0"},        // DXVK 3's. No result may depend on the frames before.
    {"DXVK_LOG_PATH", "none"},         // Windows would get files in the working folder.
    {"DXVK_LOG_LEVEL", "warn"},        // Or each case's log would list the device's features.
    {"VKD3D_SHADER_CACHE_PATH", "0"},  // vkd3d-proton's, which it keeps in the working folder.
}};

}  // namespace gnomon
