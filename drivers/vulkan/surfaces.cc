#include "drivers/vulkan/surfaces.h"

#include <algorithm>
#include <utility>

namespace gnomon::vulkan {

Surfaces::Surfaces(const Instance& instance, const Display* display, const LogicalDevice& device,
                   const Memory& memory, Commands& commands, const Frame& frame)
    : device_(device), memory_(memory), commands_(commands) {
  for (int number = kTargetDepthStencil; number < std::ssize(frame.surfaces); ++number) {
    const SurfaceId id{number};
    Plan(id, SurfaceOf(frame, id));
    if (id >= 0 && frame.surfaces[id].texels.planes() != Planes{}) {
      plans_[id].usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    }
  }
  for (const Command& command : frame.commands) PlanFor(command);
  if (!frame.target.window) return;
  swap_chain_.emplace(instance, *display, device, commands, DescriptionOf(kTargetColor));
  color_format_ = swap_chain_->acquired().format();
}

GpuImage& Surfaces::operator[](SurfaceId id) {
  if (id == kTargetColor && swap_chain_) return swap_chain_->acquired();
  if (const auto found = images_.find(id); found != images_.end()) return found->second;
  return images_.try_emplace(id, device_, memory_, commands_, DescriptionOf(id)).first->second;
}

SurfaceId Surfaces::Spare(const Surface& shape) {
  for (const auto& [spare, id] : spares_) {
    if (spare == shape) return id;
  }
  const SurfaceId id{plans_.rbegin()->first + 1};
  Plan(id, shape);
  spares_.emplace_back(shape, id);
  return id;
}

void Surfaces::Plan(SurfaceId id, Surface shape) {
  const bool color = shape.kind == SurfaceKind::kColor;
  if (!color && !shape.depth_format) shape.depth_format = device_.adapter().profile.depth_format;
  GpuImage::Description& plan = plans_[id];
  plan.shape = std::move(shape);
  plan.usage =
      color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

void Surfaces::PlanFor(const Command& command) {
  if (const auto* copy = std::get_if<CopySurface>(&command)) {
    plans_[copy->from.surface].usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    plans_[copy->to.surface].usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  }
  if (const auto* update = std::get_if<UpdateSurface>(&command)) {
    plans_[update->to.surface].usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  }
  if (const auto* pass = std::get_if<BeginPass>(&command); pass && pass->implicit_samples > 1) {
    for (const Plane plane : ValuesOf<Plane>()) {
      if (!(*pass)[plane]) continue;
      plans_[(*pass)[plane]->view.surface].flags |=
          VK_IMAGE_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT;
    }
  }
  if (const auto* set = std::get_if<SetState>(&command); set && set->state.fetch) {
    const Fetch& whole = *set->state.fetch;
    const Fetch fetch{
        .from = whole.from, .plane = whole.plane, .input_attachment = whole.input_attachment};
    plans_[fetch.from.surface].usage |=
        fetch.input_attachment ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    if (std::ranges::count(fetches_, fetch) == 0) fetches_.push_back(fetch);
  }
}

// The plan, with the first way of reading back that the device has for it.
GpuImage::Description Surfaces::DescriptionOf(SurfaceId id) const {
  GpuImage::Description plan = plans_.at(id);
  plan.format = plan.shape.depth_format ? ToVulkan(*plan.shape.depth_format) : color_format_;
  for (const VkImageUsageFlags way :
       {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_IMAGE_USAGE_SAMPLED_BIT}) {
    if (way == VK_IMAGE_USAGE_TRANSFER_SRC_BIT && plan.shape.samples > 1) continue;
    GpuImage::Description readable = plan;
    readable.usage |= way;
    if (readable.FitsIn(device_.adapter())) return readable;
  }
  return plan;
}

}  // namespace gnomon::vulkan
