#include "drivers/vulkan/render_target.h"

#include <array>
#include <cassert>
#include <vector>

#include "drivers/common/replayer.h"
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

GpuImage::Description ColorImage(const Rect& bounds) {
  return {bounds.width, bounds.height, kColorFormat,
          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, kColorAttachment};
}

GpuImage::Description DepthStencilImage(const Rect& bounds, DepthFormat format,
                                        const DeviceProfile& profile) {
  VkImageUsageFlags usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (profile.capabilities.contains(Capability::kDepthReadback)) {
    usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  }
  return {bounds.width, bounds.height, ToVulkan(format), usage, kDepthStencilAttachment};
}

VkClearValue ColorValue(const Clear& clear) {
  const auto [red, green, blue, alpha] = clear.color.value_or(Float4{});
  return {.color = {.float32 = {red, green, blue, alpha}}};
}

VkClearValue DepthStencilValue(const Clear& clear) {
  return {.depthStencil = {clear.depth.value_or(0), clear.stencil.value_or(0)}};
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

RenderTarget::RenderTarget(const LogicalDevice& device, const Memory& memory, Commands& commands,
                           RenderPasses& passes, const Rect& bounds,
                           const RenderTarget* depth_stencil_of)
    : vk_(device.vk()),
      commands_(commands),
      passes_(passes),
      bounds_(bounds),
      color_(device, memory, commands, ColorImage(bounds)),
      depth_stencil_(depth_stencil_of ? depth_stencil_of->depth_stencil_
                                      : std::make_shared<const GpuImage>(
                                            device, memory, commands,
                                            DepthStencilImage(bounds, passes.format(),
                                                              device.adapter().profile))) {
  const std::array views{color_.view(), depth_stencil_->view()};
  const VkExtent2D extent = ToVulkan(bounds).extent;
  framebuffer_ = device.Make(vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                              .renderPass = passes.Compatible(),
                              .attachmentCount = views.size(),
                              .pAttachments = views.data(),
                              .width = extent.width,
                              .height = extent.height,
                              .layers = 1});
}

void RenderTarget::Open() {
  if (!open_) Begin({});
}

void RenderTarget::Close() {
  if (std::exchange(open_, false)) vk_.CmdEndRenderPass(commands_.Recording());
}

void RenderTarget::Execute(const Clear& clear) {
  assert(!MaskedPartOf(clear));
  if (!open_ && !clear.rect) {
    Begin(clear);
    return;
  }
  Open();
  std::vector<VkClearAttachment> attachments;
  if (clear.color) attachments.push_back({VK_IMAGE_ASPECT_COLOR_BIT, 0, ColorValue(clear)});
  VkImageAspectFlags aspects = 0;
  if (clear.depth) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (clear.stencil) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  if (aspects != 0) attachments.push_back({aspects, 0, DepthStencilValue(clear)});
  const Rect rect = clear.rect.value_or(bounds_);
  if (rect.empty() || attachments.empty()) return;  // Vulkan forbids both.
  const VkClearRect area{.rect = ToVulkan(rect), .layerCount = 1};
  vk_.CmdClearAttachments(commands_.Recording(), static_cast<std::uint32_t>(attachments.size()),
                          attachments.data(), 1, &area);
}

void RenderTarget::Begin(const Clear& clear) {
  assert(!open_);
  const std::array values{ColorValue(clear), DepthStencilValue(clear)};
  const VkRenderPassBeginInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = passes_.Clearing(
          {clear.color.has_value(), clear.depth.has_value(), clear.stencil.has_value()}),
      .framebuffer = framebuffer_.get(),
      .renderArea = ToVulkan(bounds_),
      .clearValueCount = values.size(),
      .pClearValues = values.data()};
  vk_.CmdBeginRenderPass(commands_.Recording(), &info, VK_SUBPASS_CONTENTS_INLINE);
  open_ = true;
}

}  // namespace gnomon::vulkan
