#include "drivers/vulkan/pass_plan.h"

#include <fmt/format.h>

#include "drivers/common/device.h"

namespace gnomon::vulkan {
namespace {

constexpr std::array kDepthAndStencil{Plane::kDepth, Plane::kStencil};

constexpr Plane OtherAspect(Plane plane) {
  return plane == Plane::kDepth ? Plane::kStencil : Plane::kDepth;
}

LoadAndStore OperationsOf(const Attachment& each, const Extensions& has) {
  LoadAndStore operations;
  if (each.load == LoadOp::kClear) operations.load = VK_ATTACHMENT_LOAD_OP_CLEAR;
  if (each.load == LoadOp::kDiscard) operations.load = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  if (each.store == StoreOp::kDiscard) operations.store = VK_ATTACHMENT_STORE_OP_DONT_CARE;
  // A store counts as a write, which would race with fetches.
  if (each.read_only && has.store_none) operations.store = VK_ATTACHMENT_STORE_OP_NONE;
  return operations;
}

VkResolveModeFlagBits BitOf(ResolveMode mode) {
  switch (mode) {
    case ResolveMode::kAny:
    case ResolveMode::kSampleZero: break;
    case ResolveMode::kMin: return VK_RESOLVE_MODE_MIN_BIT;
    case ResolveMode::kMax: return VK_RESOLVE_MODE_MAX_BIT;
    case ResolveMode::kAverage: return VK_RESOLVE_MODE_AVERAGE_BIT;
  }
  return VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
}

// Every device has sample zero, but one that resolves both aspects alike needs the other's mode.
VkResolveModeFlagBits ChooseResolve(const BeginPass& pass, Plane plane,
                                    const VkPhysicalDeviceDepthStencilResolveProperties& offered) {
  ResolveMode mode = pass[plane]->resolve_mode;
  const std::optional<Attachment>& other = pass[OtherAspect(plane)];
  if (mode == ResolveMode::kAny && other && offered.independentResolve == VK_FALSE) {
    mode = other->resolve_mode;
  }
  const VkResolveModeFlags modes = plane == Plane::kDepth ? offered.supportedDepthResolveModes
                                                          : offered.supportedStencilResolveModes;
  if ((modes & BitOf(mode)) == 0) {
    throw Unsupported(
        fmt::format("the device does not resolve {} by {}", NameOf(plane), NameOf(mode)));
  }
  return BitOf(mode);
}

void PlanDepthStencilResolve(const BeginPass& pass, bool packed, const Extensions& has,
                             PassPlan& plan) {
  PassShape& shape = plan.shape;
  for (const Plane plane : kDepthAndStencil) {
    if (!pass[plane] || !(pass[plane]->resolve || shape.implicit)) continue;
    shape.resolves[plane] = ChooseResolve(pass, plane, has.resolves);
    if (shape.implicit) continue;
    if (plan.depth_stencil_resolve && plan.depth_stencil_resolve->view != pass[plane]->resolve) {
      throw Unsupported("Vulkan resolves depth and stencil to one view");
    }
    plan.depth_stencil_resolve = {*pass[plane]->resolve, plan.depth_stencil->aspects,
                                  kDepthStencilResolve};
  }
  if (!shape.ResolvesDepthStencil()) return;
  plan.depth_stencil->use.stages |= kDepthStencilResolve.stages;
  plan.depth_stencil->use.access |= kDepthStencilResolve.access;
  // An aspect that is not attached has the mode none, which the device must be able to mix in.
  if (!packed) return;
  const bool both = shape.Resolves(Plane::kDepth) && shape.Resolves(Plane::kStencil);
  if (shape.resolves[Plane::kDepth] != shape.resolves[Plane::kStencil] &&
      (both ? has.resolves.independentResolve : has.resolves.independentResolveNone) == VK_FALSE) {
    throw Unsupported("the device resolves depth and stencil only together, in one mode");
  }
}

VkImageLayout LayoutWith(const Planes& read_only, const Extensions& has) {
  if (read_only.depth == read_only.stencil) {
    return read_only.depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                           : kDepthStencilAttachment.layout;
  }
  if (!has.mixed_layouts) throw Unsupported("Vulkan 1.0 makes both aspects read-only, or neither");
  return read_only.depth ? VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL
                         : VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL;
}

// A pass is ready for every fetch of the frame that it allows, since no barrier can come inside it.
void PlanDepthStencil(const BeginPass& pass, const Extensions& has, Surfaces& surfaces,
                      PassPlan& plan) {
  const Attachment& first = pass.depth ? *pass.depth : *pass.stencil;
  const Planes attached{.depth = pass.depth.has_value(), .stencil = pass.stencil.has_value()};
  const Planes held = surfaces[first.view.surface].shape().planes();
  plan.shape.dynamic |= attached != held;
  Planes read_only;
  for (const Plane plane : kDepthAndStencil)
    read_only[plane] = pass[plane].value_or(first).read_only;
  ImageUse use = kDepthStencilAttachment;
  for (const Fetch& fetch : surfaces.fetches()) {
    const bool written = attached.Has(fetch.plane) && !read_only.Has(fetch.plane);
    if (written || !fetch.from.Overlaps(first.view)) continue;
    read_only[fetch.plane] = true;
    use.stages |= kSampled.stages;
    use.access |=
        fetch.input_attachment ? VK_ACCESS_INPUT_ATTACHMENT_READ_BIT : VK_ACCESS_SHADER_READ_BIT;
    if (fetch.input_attachment && !plan.shape.dynamic) plan.shape.inputs |= AspectOf(fetch.plane);
  }
  plan.shape.depth_stencil_layout = use.layout = LayoutWith(read_only, has);
  plan.depth_stencil = {first.view, AspectsOf(attached), use};
  PlanDepthStencilResolve(pass, held.depth && held.stencil, has, plan);
}

}  // namespace

std::vector<PassPlan::Slot> PassPlan::Slots() const {
  std::vector<Slot> slots;
  for (const auto& slot : {color, depth_stencil, color_resolve, depth_stencil_resolve}) {
    if (slot) slots.push_back(*slot);
  }
  return slots;
}

PassPlan PlanOf(const BeginPass& pass, bool dynamic, const Adapter& adapter, Surfaces& surfaces) {
  PassPlan plan{.shape = {.dynamic = dynamic, .implicit = pass.implicit_samples > 1}};
  PassShape& shape = plan.shape;
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!pass[plane]) continue;
    const SurfaceView& view = pass[plane]->view;
    const GpuImage& image = surfaces[view.surface];
    shape.formats[plane] = image.format();
    shape.samples = std::max(image.shape().samples, pass.implicit_samples);
    shape.views = view.layers;
    plan.operations[plane] = OperationsOf(*pass[plane], adapter.extensions);
    plan.bounds = image.shape().bounds(view.level);
    if (shape.implicit &&
        (adapter.LimitsOf(image.format(), image.description().usage).sampleCounts &
         SampleCount(shape.samples)) == 0) {
      throw Unsupported("the device cannot draw the format with so many samples");
    }
  }
  if (pass.color) {
    plan.color = {pass.color->view, VK_IMAGE_ASPECT_COLOR_BIT, kColorAttachment};
    if (pass.color->resolve) {
      plan.color_resolve = {*pass.color->resolve, VK_IMAGE_ASPECT_COLOR_BIT, kColorAttachment};
    }
    if (plan.color_resolve || shape.implicit)
      shape.resolves[Plane::kColor] = VK_RESOLVE_MODE_AVERAGE_BIT;
  }
  if (pass.depth || pass.stencil) PlanDepthStencil(pass, adapter.extensions, surfaces, plan);
  if (shape.dynamic && !adapter.extensions.dynamic_rendering) {
    throw Unsupported("one aspect alone needs dynamic rendering");
  }
  return plan;
}

void CheckFetch(const PassPlan& plan, const Fetch& fetch) {
  if (fetch.input_attachment && plan.shape.dynamic) {
    throw Unsupported("the driver has input attachments only in render pass objects");
  }
  // "Sampling From a Read-Only Attachment": a store waits only for the fragments that cover it.
  const bool stored = plan.shape.Has(fetch.plane) &&
                      plan.depth_stencil->view.Overlaps(fetch.from) &&
                      plan.operations[fetch.plane].store != VK_ATTACHMENT_STORE_OP_NONE;
  if (stored && (fetch.dx != 0 || fetch.dy != 0 || fetch.radius > 0 || plan.shape.samples > 1)) {
    throw Unsupported("without STORE_OP_NONE, a fragment can fetch only its own attached sample");
  }
}

}  // namespace gnomon::vulkan
