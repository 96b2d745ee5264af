#include "drivers/vulkan/extensions.h"

#include <algorithm>

namespace gnomon::vulkan {
namespace {

// Asks a device what it has, and notes in an Extensions how to turn that on.
class Survey {
 public:
  Survey(const Instance& instance, VkPhysicalDevice device, Extensions& found)
      : vk_(instance.vk()),
        device_(device),
        version_(std::min(instance.version(), instance.PropertiesOf(device).apiVersion)),
        offered_(Enumerate<VkExtensionProperties>(vk_.EnumerateDeviceExtensionProperties, device,
                                                  nullptr)),
        found_(found) {}

  bool IsAtLeast(std::uint32_t version) const { return version_ >= version; }

  // `promoted` is the version that has the extension built in.
  bool Take(const char* name, std::uint32_t promoted = UINT32_MAX) {
    if (!Lists(offered_, name)) return IsAtLeast(promoted);
    found_.names.push_back(name);
    return true;
  }

  template <class Features>
  const Features& TakeFeatures(VkStructureType type) {
    const auto link = std::make_shared<Features>(Features{.sType = type});
    VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                  .pNext = link.get()};
    vk_.GetPhysicalDeviceFeatures2KHR(device_, &all);
    link->pNext = std::exchange(found_.feature_chain, link.get());
    found_.links.push_back(link);
    return *link;
  }

  template <class Features>
  bool TakeFeature(VkStructureType type, VkBool32 Features::* feature) {
    return TakeFeatures<Features>(type).*feature == VK_TRUE;
  }

 private:
  const InstanceFunctions& vk_;
  VkPhysicalDevice device_;
  std::uint32_t version_;
  std::vector<VkExtensionProperties> offered_;
  Extensions& found_;
};

// Each of these extensions depends on those before it.
void SurveyPasses(Survey& survey, Extensions& has) {
  has.mixed_layouts = survey.Take(VK_KHR_MAINTENANCE_2_EXTENSION_NAME, VK_API_VERSION_1_1);
  has.multiview = survey.Take(VK_KHR_MULTIVIEW_EXTENSION_NAME, VK_API_VERSION_1_1) &&
                  survey.TakeFeature(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
                                     &VkPhysicalDeviceMultiviewFeatures::multiview);
  has.depth_stencil_resolve =
      has.mixed_layouts && has.multiview &&
      survey.Take(VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME, VK_API_VERSION_1_2) &&
      survey.Take(VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME, VK_API_VERSION_1_2);
  has.dynamic_rendering =
      has.depth_stencil_resolve &&
      survey.Take(VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME, VK_API_VERSION_1_3) &&
      survey.TakeFeature(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
                         &VkPhysicalDeviceDynamicRenderingFeatures::dynamicRendering);
  has.store_none = has.dynamic_rendering || survey.Take(VK_EXT_LOAD_STORE_OP_NONE_EXTENSION_NAME);
  has.implicit_samples =
      has.depth_stencil_resolve &&
      survey.Take(VK_EXT_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXTENSION_NAME) &&
      survey.TakeFeature(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_FEATURES_EXT,
          &VkPhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT::
              multisampledRenderToSingleSampled);
}

// Vulkan 1.3 has the first two with no feature to ask for.
void SurveyDynamicState(Survey& survey, Extensions& has) {
  const bool built_in = survey.IsAtLeast(VK_API_VERSION_1_3);
  has.dynamic_state =
      (survey.Take(VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME) &&
       survey.TakeFeature(
           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT,
           &VkPhysicalDeviceExtendedDynamicStateFeaturesEXT::extendedDynamicState)) ||
      built_in;
  has.dynamic_state2 =
      (survey.Take(VK_EXT_EXTENDED_DYNAMIC_STATE_2_EXTENSION_NAME) &&
       survey.TakeFeature(
           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT,
           &VkPhysicalDeviceExtendedDynamicState2FeaturesEXT::extendedDynamicState2)) ||
      built_in;
  if (survey.Take(VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME)) {
    has.dynamic_state3 = survey.TakeFeatures<VkPhysicalDeviceExtendedDynamicState3FeaturesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT);
  }
  has.dynamic_vertex_input =
      survey.Take(VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME) &&
      survey.TakeFeature(
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT,
          &VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT::vertexInputDynamicState);
}

}  // namespace

Extensions ExtensionsOf(const Instance& instance, VkPhysicalDevice device) {
  Extensions has;
  Survey survey(instance, device, has);
  has.swap_chain = instance.has_windows() && survey.Take(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (!instance.extends_devices()) return has;
  has.stencil_export = survey.Take(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME);
  SurveyPasses(survey, has);
  SurveyDynamicState(survey, has);
  if (has.depth_stencil_resolve) {
    has.resolves.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_STENCIL_RESOLVE_PROPERTIES;
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &has.resolves};
    instance.vk().GetPhysicalDeviceProperties2KHR(device, &all);
  }
  return has;
}

}  // namespace gnomon::vulkan
