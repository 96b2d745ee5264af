#include "drivers/vulkan/passes.h"

#include <algorithm>
#include <cassert>

#include "drivers/common/replayer.h"

namespace gnomon::vulkan {
namespace {

PerPlane<VkClearValue> ClearValuesOf(const BeginPass& pass) {
  const auto [red, green, blue, alpha] = pass.clear_color;
  const VkClearValue depth_stencil{.depthStencil = {pass.clear_depth, pass.clear_stencil}};
  return {{VkClearValue{.color = {.float32 = {red, green, blue, alpha}}}, depth_stencil,
           depth_stencil}};
}

// The pass with the clear as its loads.
BeginPass ThatClears(BeginPass pass, const Clear& clear) {
  const auto load = [](std::optional<Attachment>& attachment, auto& value, const auto& cleared) {
    if (!attachment) return;
    attachment->load = cleared ? LoadOp::kClear : LoadOp::kLoad;
    if (cleared) value = *cleared;
  };
  load(pass.color, pass.clear_color, clear.color);
  load(pass.depth, pass.clear_depth, clear.depth);
  load(pass.stencil, pass.clear_stencil, clear.stencil);
  return pass;
}

}  // namespace

void Passes::Bind(const BeginPass& pass) {
  Close();
  bound_ = pass;
}

void Passes::Open() {
  if (!open_) Begin(bound_);
}

void Passes::Close() {
  if (!std::exchange(open_, false)) return;
  (plan_.shape.dynamic ? vk_.CmdEndRenderingKHR : vk_.CmdEndRenderPass)(commands_.Recording());
}

void Passes::RunEmpty(const BeginPass& pass) {
  Close();
  Begin(pass);
  Close();
}

void Passes::Execute(const Clear& clear) {
  assert(!MaskedPartOf(clear));
  const BeginPass clearing = ThatClears(bound_, clear);
  if (!open_ && !clear.rect) {
    Begin(clearing);
    return;
  }
  Open();
  const PerPlane<VkClearValue> values = ClearValuesOf(clearing);
  std::vector<VkClearAttachment> attachments;
  if (clear.color) attachments.push_back({VK_IMAGE_ASPECT_COLOR_BIT, 0, values[Plane::kColor]});
  const VkImageAspectFlags aspects =
      AspectsOf({.depth = clear.depth.has_value(), .stencil = clear.stencil.has_value()});
  if (aspects != 0) attachments.push_back({aspects, 0, values[Plane::kDepth]});
  const Rect rect = clear.rect.value_or(plan_.bounds);
  if (rect.empty() || attachments.empty()) return;  // Vulkan forbids both.
  const VkClearRect area{.rect = ToVulkan(rect), .layerCount = 1};
  vk_.CmdClearAttachments(commands_.Recording(), CountOf(attachments), attachments.data(), 1,
                          &area);
}

void Passes::Begin(const BeginPass& pass) {
  assert(!open_);
  plan_ = PlanOf(pass, dynamic_, device_.adapter(), surfaces_);
  PrepareImages();
  const Rect area = pass.area.value_or(plan_.bounds);
  if (plan_.shape.dynamic) {
    BeginRendering(area, ClearValuesOf(pass));
  } else {
    BeginRenderPass(area, ClearValuesOf(pass));
  }
  open_ = true;
}

// Any fetch of the frame may come in the pass, where no barrier can.
void Passes::PrepareImages() {
  const std::vector<PassPlan::Slot> slots = plan_.Slots();
  for (const auto& [view, aspects, use] : slots) {
    const bool plain = use == kColorAttachment || use == kDepthStencilAttachment;
    surfaces_[view.surface].Use(view, use, /*ordered=*/plain && !plan_.shape.dynamic);
  }
  for (const Fetch& fetch : surfaces_.fetches()) {
    const bool attached = std::ranges::any_of(
        slots, [&](const PassPlan::Slot& slot) { return slot.view.Overlaps(fetch.from); });
    if (!attached && !fetch.input_attachment)
      surfaces_[fetch.from.surface].Use(fetch.from, kSampled);
  }
}

VkImageView Passes::ViewOf(const PassPlan::Slot& slot) {
  return surfaces_[slot.view.surface].View(slot.view, slot.aspects);
}

void Passes::BeginRenderPass(const Rect& area, const PerPlane<VkClearValue>& values) {
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clear_values;
  for (const PassPlan::Slot& slot : plan_.Slots()) {
    views.push_back(ViewOf(slot));
    clear_values.push_back(
        values[slot.aspects == VK_IMAGE_ASPECT_COLOR_BIT ? Plane::kColor : Plane::kDepth]);
  }
  Owned<VkFramebuffer>& framebuffer = framebuffers_[{plan_.shape, views}];
  if (!framebuffer) {
    const VkExtent3D extent = ExtentOf(plan_.bounds);
    framebuffer = device_.Make(vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                               {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                .renderPass = render_passes_.For(plan_.shape),
                                .attachmentCount = CountOf(views),
                                .pAttachments = views.data(),
                                .width = extent.width,
                                .height = extent.height,
                                .layers = 1});
  }
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_passes_.For(plan_.shape, plan_.operations),
                                   .framebuffer = framebuffer.get(),
                                   .renderArea = ToVulkan(area),
                                   .clearValueCount = CountOf(clear_values),
                                   .pClearValues = clear_values.data()};
  vk_.CmdBeginRenderPass(commands_.Recording(), &info, VK_SUBPASS_CONTENTS_INLINE);
}

void Passes::BeginRendering(const Rect& area, const PerPlane<VkClearValue>& values) {
  const PassShape& shape = plan_.shape;
  PerPlane<VkRenderingAttachmentInfo> attachments;
  const auto attach =
      [&](Plane plane, const std::optional<PassPlan::Slot>& slot,
          const std::optional<PassPlan::Slot>& resolve) -> VkRenderingAttachmentInfo* {
    if (!shape.Has(plane)) return nullptr;
    VkRenderingAttachmentInfo& attachment = attachments[plane];
    attachment = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                  .imageView = ViewOf(*slot),
                  .imageLayout = slot->use.layout,
                  .resolveMode = shape.resolves[plane],
                  .resolveImageLayout = resolve.value_or(*slot).use.layout,
                  .loadOp = plan_.operations[plane].load,
                  .storeOp = plan_.operations[plane].store,
                  .clearValue = values[plane]};
    if (resolve && shape.Resolves(plane)) attachment.resolveImageView = ViewOf(*resolve);
    return &attachment;
  };
  const VkMultisampledRenderToSingleSampledInfoEXT implicit = shape.ImplicitSamples();
  const VkRenderingInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
      .pNext = shape.implicit ? &implicit : nullptr,
      .renderArea = ToVulkan(area),
      .layerCount = 1,
      .viewMask = shape.view_mask(),
      .colorAttachmentCount = plan_.color ? 1U : 0U,
      .pColorAttachments = attach(Plane::kColor, plan_.color, plan_.color_resolve),
      .pDepthAttachment = attach(Plane::kDepth, plan_.depth_stencil, plan_.depth_stencil_resolve),
      .pStencilAttachment =
          attach(Plane::kStencil, plan_.depth_stencil, plan_.depth_stencil_resolve)};
  vk_.CmdBeginRenderingKHR(commands_.Recording(), &info);
}

}  // namespace gnomon::vulkan
