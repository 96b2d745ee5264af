// Vulkan's entry points, found at run time, so that a machine without a loader gets a reason.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <type_traits>
#include <vector>

// clang-format off
#define GNOMON_VULKAN_GLOBAL_FUNCTIONS(X) \
  X(CreateInstance) X(EnumerateInstanceExtensionProperties) X(EnumerateInstanceLayerProperties) \
  X(EnumerateInstanceVersion)

#define GNOMON_VULKAN_INSTANCE_FUNCTIONS(X) \
  X(CreateDebugUtilsMessengerEXT) X(CreateDevice) X(DestroyDebugUtilsMessengerEXT) \
  X(DestroyInstance) X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices) \
  X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceFormatProperties) \
  X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceMemoryProperties) \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2KHR) \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceFeatures2KHR) \
  X(DestroySurfaceKHR) X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
  X(GetPhysicalDeviceSurfaceFormatsKHR) X(GetPhysicalDeviceSurfaceSupportKHR)

#define GNOMON_VULKAN_DEVICE_FUNCTIONS(X) \
  X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
  X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets) \
  X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdClearAttachments) \
  X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdDraw) X(CmdDrawIndexed) \
  X(CmdEndRenderPass) X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdSetDepthBias) \
  X(CmdSetDepthBounds) X(CmdSetScissor) X(CmdSetStencilCompareMask) X(CmdSetStencilReference) \
  X(CmdSetStencilWriteMask) X(CmdSetViewport) X(CreateBuffer) X(CreateCommandPool) \
  X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateFence) X(CreateFramebuffer) \
  X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) X(CreatePipelineCache) \
  X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) \
  X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) \
  X(DestroyDevice) X(DestroyFence) X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) \
  X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) X(DestroyRenderPass) \
  X(DestroySampler) X(DestroyShaderModule) X(EndCommandBuffer) X(FlushMappedMemoryRanges) \
  X(FreeMemory) X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetImageMemoryRequirements) \
  X(InvalidateMappedMemoryRanges) X(MapMemory) X(QueueSubmit) X(ResetCommandPool) X(ResetFences) \
  X(UpdateDescriptorSets) X(WaitForFences) X(CmdResetQueryPool) X(CmdWriteTimestamp) \
  X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults) X(CmdBlitImage) X(CmdCopyImage) \
  X(CmdResolveImage) X(CmdDispatch) X(CreateComputePipelines) X(QueueWaitIdle) \
  X(CreateRenderPass2KHR) X(CmdBeginRenderingKHR) X(CmdEndRenderingKHR) \
  X(AcquireNextImageKHR) X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(GetSwapchainImagesKHR) \
  X(QueuePresentKHR) \
  X(CmdBindVertexBuffers2EXT) X(CmdSetAlphaToCoverageEnableEXT) X(CmdSetColorBlendEnableEXT) \
  X(CmdSetColorBlendEquationEXT) X(CmdSetColorWriteMaskEXT) X(CmdSetCullModeEXT) \
  X(CmdSetDepthBiasEnableEXT) X(CmdSetDepthBoundsTestEnableEXT) X(CmdSetDepthClampEnableEXT) \
  X(CmdSetDepthCompareOpEXT) X(CmdSetDepthTestEnableEXT) X(CmdSetDepthWriteEnableEXT) \
  X(CmdSetFrontFaceEXT) X(CmdSetRasterizationSamplesEXT) X(CmdSetSampleMaskEXT) \
  X(CmdSetStencilOpEXT) X(CmdSetStencilTestEnableEXT) X(CmdSetVertexInputEXT)
// clang-format on

namespace gnomon::vulkan {

[[noreturn]] void ThrowFailure(const char* function, VkResult result);
[[noreturn]] void ThrowMissing(const char* function);

// An entry point. Calling it throws if it is missing or returns an error.
template <class Pointer>
struct Function;

template <class Result, class... Arguments>
struct Function<Result(VKAPI_PTR*)(Arguments...)> {
  const char* name = nullptr;
  Result(VKAPI_PTR* pointer)(Arguments...) = nullptr;

  Result operator()(Arguments... arguments) const {
    if (pointer == nullptr) ThrowMissing(name);
    if constexpr (std::is_same_v<Result, VkResult>) {
      const VkResult result = pointer(arguments...);
      if (result < 0) ThrowFailure(name, result);
      return result;
    } else {
      return pointer(arguments...);
    }
  }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GNOMON_VULKAN_DECLARE(name) Function<PFN_vk##name> name{"vk" #name};

struct GlobalFunctions {
  explicit GlobalFunctions(PFN_vkGetInstanceProcAddr find);
  GNOMON_VULKAN_GLOBAL_FUNCTIONS(GNOMON_VULKAN_DECLARE)
};

struct InstanceFunctions {
  InstanceFunctions(PFN_vkGetInstanceProcAddr find, VkInstance owner);
  GNOMON_VULKAN_INSTANCE_FUNCTIONS(GNOMON_VULKAN_DECLARE)
};

struct DeviceFunctions {
  DeviceFunctions(PFN_vkGetDeviceProcAddr find, VkDevice owner);
  GNOMON_VULKAN_DEVICE_FUNCTIONS(GNOMON_VULKAN_DECLARE)
};

#undef GNOMON_VULKAN_DECLARE

// For one that only some systems have.
template <class Pointer>
Function<Pointer> FunctionOf(PFN_vkGetInstanceProcAddr find, VkInstance owner, const char* name) {
  return {name, reinterpret_cast<Pointer>(find(owner, name))};
}

template <class Items>
std::uint32_t CountOf(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

// Asks for the count, then for the items.
template <class Item, class Query, class... Arguments>
std::vector<Item> Enumerate(const Query& query, Arguments... arguments) {
  std::uint32_t count = 0;
  query(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  query(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace gnomon::vulkan
