#include "drivers/vulkan/render_passes.h"

#include <array>

#include "drivers/vulkan/gpu_image.h"

namespace gnomon::vulkan {
namespace {

VkAttachmentLoadOp LoadOp(bool cleared) {
  return cleared ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
}

VkAttachmentDescription Attachment(VkFormat format, const ImageUse& use, bool cleared,
                                   bool stencil_cleared) {
  return {.format = format,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = LoadOp(cleared),
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
          .stencilLoadOp = LoadOp(stencil_cleared),
          .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
          .initialLayout = use.layout,
          .finalLayout = use.layout};
}

}  // namespace

VkRenderPass RenderPasses::Clearing(const Planes& cleared) {
  Owned<VkRenderPass>& pass = passes_[{cleared.color, cleared.depth, cleared.stencil}];
  if (pass) return pass.get();

  const std::array attachments{
      Attachment(kColorFormat, kColorAttachment, cleared.color, false),
      Attachment(ToVulkan(format_), kDepthStencilAttachment, cleared.depth, cleared.stencil)};
  const VkAttachmentReference color{0, kColorAttachment.layout};
  const VkAttachmentReference depth_stencil{1, kDepthStencilAttachment.layout};
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &color,
                                     .pDepthStencilAttachment = &depth_stencil};
  // Nothing else orders this pass's loads after the last one's stores.
  constexpr VkPipelineStageFlags kStages = kColorAttachment.stages | kDepthStencilAttachment.stages;
  constexpr VkAccessFlags kAccess = kColorAttachment.access | kDepthStencilAttachment.access;
  const VkSubpassDependency after_earlier_passes{.srcSubpass = VK_SUBPASS_EXTERNAL,
                                                 .dstSubpass = 0,
                                                 .srcStageMask = kStages,
                                                 .dstStageMask = kStages,
                                                 .srcAccessMask = kAccess,
                                                 .dstAccessMask = kAccess};
  pass = device_.Make(device_.vk().CreateRenderPass, device_.vk().DestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = attachments.size(),
                       .pAttachments = attachments.data(),
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = 1,
                       .pDependencies = &after_earlier_passes});
  return pass.get();
}

}  // namespace gnomon::vulkan
