#include "drivers/vulkan/render_passes.h"

#include <type_traits>
#include <vector>

namespace gnomon::vulkan {
namespace {

// The structures of vkCreateRenderPass and vkCreateRenderPass2 have the same members, but for their
// types and what the second adds.
struct FirstForm {
  static constexpr VkAttachmentDescription kAttachment{.samples = VK_SAMPLE_COUNT_1_BIT};
  static constexpr VkAttachmentReference kReference{};
  static constexpr VkSubpassDescription kSubpass{};
  static constexpr VkSubpassDependency kDependency{};
  static constexpr VkRenderPassCreateInfo kInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO};
};

struct SecondForm {
  static constexpr VkAttachmentDescription2 kAttachment{
      .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, .samples = VK_SAMPLE_COUNT_1_BIT};
  static constexpr VkAttachmentReference2 kReference{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2};
  static constexpr VkSubpassDescription2 kSubpass{VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2};
  static constexpr VkSubpassDependency2 kDependency{VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2};
  static constexpr VkRenderPassCreateInfo2 kInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2};
};

// What the two forms share. It points into itself.
template <class Form>
struct PassStructures {
  template <const auto& kBlank>
  using Like = std::remove_cvref_t<decltype(kBlank)>;
  using Reference = Like<Form::kReference>;

  PassStructures(const PassShape& shape, const PerPlane<LoadAndStore>& operations) {
    using enum Plane;
    const int samples = shape.implicit ? 1 : shape.samples;
    const VkFormat depth_format = shape.formats[shape.Has(kDepth) ? kDepth : kStencil];
    if (shape.Has(kColor)) {
      color = Attach(shape.formats[kColor], samples, kColorAttachment.layout, operations[kColor]);
      subpass.colorAttachmentCount = 1;
      subpass.pColorAttachments = &color;
    }
    if (depth_format != VK_FORMAT_UNDEFINED) {
      depth_stencil = Attach(depth_format, samples, shape.depth_stencil_layout, operations[kDepth],
                             operations[kStencil]);
      subpass.pDepthStencilAttachment = &depth_stencil;
    }
    const auto to_resolve = [&](Plane plane) {
      return LoadAndStore{shape.Resolves(plane) ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                                : VK_ATTACHMENT_LOAD_OP_LOAD};
    };
    if (!shape.implicit && shape.Resolves(kColor)) {
      color_resolve = Attach(shape.formats[kColor], 1, kColorAttachment.layout, to_resolve(kColor));
      subpass.pResolveAttachments = &color_resolve;
    }
    if (!shape.implicit && shape.ResolvesDepthStencil()) {
      depth_stencil_resolve = Attach(depth_format, 1, kDepthStencilResolve.layout,
                                     to_resolve(kDepth), to_resolve(kStencil));
    }
    if (shape.inputs != 0) {
      subpass.inputAttachmentCount = 1;
      subpass.pInputAttachments = &depth_stencil;
    }

    // Nothing else orders this pass's loads after the last one's stores.
    dependency.srcSubpass = VK_SUBPASS_EXTERNAL;
    dependency.srcStageMask = dependency.dstStageMask =
        kColorAttachment.stages | kDepthStencilAttachment.stages;
    dependency.srcAccessMask = dependency.dstAccessMask =
        kColorAttachment.access | kDepthStencilAttachment.access;

    info.attachmentCount = CountOf(attachments);
    info.pAttachments = attachments.data();
    info.subpassCount = 1;
    info.pSubpasses = &subpass;
    info.dependencyCount = 1;
    info.pDependencies = &dependency;
  }
  PassStructures(const PassStructures&) = delete;
  PassStructures& operator=(const PassStructures&) = delete;

  Reference Attach(VkFormat format, int samples, VkImageLayout layout, const LoadAndStore& first,
                   const LoadAndStore& stencil = {}) {
    Reference reference = Form::kReference;
    reference.attachment = CountOf(attachments);
    reference.layout = layout;
    auto& attachment = attachments.emplace_back(Form::kAttachment);
    attachment.format = format;
    attachment.samples = SampleCount(samples);
    attachment.loadOp = first.load;
    attachment.storeOp = first.store;
    attachment.stencilLoadOp = stencil.load;
    attachment.stencilStoreOp = stencil.store;
    attachment.initialLayout = attachment.finalLayout = layout;
    return reference;
  }

  std::vector<Like<Form::kAttachment>> attachments;
  Reference color{};
  Reference depth_stencil{};
  Reference color_resolve{};
  Reference depth_stencil_resolve{};
  Like<Form::kSubpass> subpass = Form::kSubpass;
  Like<Form::kDependency> dependency = Form::kDependency;
  Like<Form::kInfo> info = Form::kInfo;
};

Owned<VkRenderPass> NewFirstForm(const LogicalDevice& device, const PassShape& shape,
                                 const PerPlane<LoadAndStore>& operations) {
  PassStructures<FirstForm> pass(shape, operations);
  const std::uint32_t view_mask = shape.view_mask();
  const VkRenderPassMultiviewCreateInfo multiview{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
      .subpassCount = 1,
      .pViewMasks = &view_mask};
  if (view_mask != 0) pass.info.pNext = &multiview;
  const VkInputAttachmentAspectReference aspects{.aspectMask = shape.inputs};
  const VkRenderPassInputAttachmentAspectCreateInfo inputs{
      VK_STRUCTURE_TYPE_RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO, pass.info.pNext, 1,
      &aspects};
  if (shape.inputs != 0 && device.extensions().mixed_layouts) pass.info.pNext = &inputs;
  return device.Make(device.vk().CreateRenderPass, device.vk().DestroyRenderPass, pass.info);
}

Owned<VkRenderPass> NewSecondForm(const LogicalDevice& device, const PassShape& shape,
                                  const PerPlane<LoadAndStore>& operations) {
  PassStructures<SecondForm> pass(shape, operations);
  pass.subpass.viewMask = shape.view_mask();
  pass.depth_stencil.aspectMask = shape.inputs;
  const VkMultisampledRenderToSingleSampledInfoEXT implicit = shape.ImplicitSamples();
  if (shape.implicit) pass.subpass.pNext = &implicit;
  const VkSubpassDescriptionDepthStencilResolve resolve{
      .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
      .pNext = pass.subpass.pNext,
      .depthResolveMode = shape.resolves[Plane::kDepth],
      .stencilResolveMode = shape.resolves[Plane::kStencil],
      .pDepthStencilResolveAttachment = shape.implicit ? nullptr : &pass.depth_stencil_resolve};
  if (shape.ResolvesDepthStencil()) pass.subpass.pNext = &resolve;
  return device.Make(device.vk().CreateRenderPass2KHR, device.vk().DestroyRenderPass, pass.info);
}

}  // namespace

VkRenderPass RenderPasses::For(const PassShape& shape, const PerPlane<LoadAndStore>& operations) {
  Owned<VkRenderPass>& pass = passes_[{shape, operations}];
  if (!pass) {
    pass = shape.implicit || shape.ResolvesDepthStencil()
               ? NewSecondForm(device_, shape, operations)
               : NewFirstForm(device_, shape, operations);
  }
  return pass.get();
}

}  // namespace gnomon::vulkan
