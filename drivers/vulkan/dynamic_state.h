// Extended dynamic state: the members of a FixedState that a device lets commands set.
#pragma once

#include <optional>
#include <vector>

#include "drivers/vulkan/pipeline_key.h"

namespace gnomon::vulkan {

std::vector<VkDynamicState> ExtendedDynamicStates(const Extensions& has);

// Without dynamic vertex input, the stride alone is dynamic. It comes with the vertex buffer.
inline bool BindsStride(const Extensions& has) { return !has.dynamic_vertex_input; }

// With those members at their defaults, so that one pipeline serves many states.
FixedState WithoutDynamicState(FixedState state, const Extensions& has);

// Sets those that differ from what the command buffer holds.
void SetExtendedDynamicState(const LogicalDevice& device, VkCommandBuffer commands,
                             const std::optional<FixedState>& held, const FixedState& state);

}  // namespace gnomon::vulkan
