#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/vulkan/adapter.h"
#include "drivers/vulkan/geometry.h"
#include "drivers/vulkan/logical_device.h"
#include "drivers/vulkan/pipelines.h"
#include "drivers/vulkan/render_target.h"
#include "drivers/vulkan/textures.h"
#include "reference/base/input_error.h"

namespace gnomon::vulkan {
namespace {

// A misspelt value must not pass for a clean run.
bool WantsValidation() {
  const char* variable = std::getenv("GNOMON_VULKAN_VALIDATE");
  const std::string value = variable == nullptr ? "" : variable;
  if (value.empty() || value == "0" || value == "1") return value == "1";
  throw InputError("GNOMON_VULKAN_VALIDATE must be 0 or 1, not " + value);
}

// Those bits of a copied depth that are defined.
StoredDepth DepthMaskOf(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return kMaxD24;
    case DepthFormat::kD32FS8: return UINT32_MAX;
    default: break;
  }
  throw std::logic_error("no such depth format");
}

// A VkDevice with all that a frame keeps in it.
class VulkanBackend final : public Backend {
 public:
  VulkanBackend(Instance& instance, const Adapter& adapter, const Playback& playback)
      : instance_(instance),
        playback_(playback),
        size_(playback.frame().target),
        device_(instance, adapter),
        memory_(device_),
        commands_(device_, memory_),
        passes_(device_, DepthFormatOf(size_, adapter.profile)),
        target_(device_, memory_, commands_, passes_, size_.bounds()),
        elsewhere_(device_, memory_, commands_, passes_, {0, 0, 1, 1}),
        geometry_(device_.vk(), memory_, commands_, playback.frame()),
        textures_(device_, memory_, commands_, playback.frame()),
        pipelines_(device_, passes_.Compatible(), textures_.layout()) {
    Upload();
  }

  // It always ends the pass, so that a frame's first clear can be a load operation.
  void Bind(Canvas canvas) override {
    bound_->Close();
    switch (canvas) {
      case Canvas::kTarget: bound_ = &target_; break;
      case Canvas::kElsewhere: bound_ = &elsewhere_; break;
      case Canvas::kBitPlanes:
        if (!spare_) spare_.emplace(device_, memory_, commands_, passes_, size_.bounds(), &target_);
        bound_ = &*spare_;
        break;
    }
  }

  // A pipeline needs all of it, so it waits for a draw.
  void Apply(const State& /*state*/) override {}

  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.native) {
      // The state is bound, for the clear to ignore. Only a draw vouches for the vertex layout.
      State standing = playback_.state();
      standing.shader = Shader::kFlat;
      standing.layout = {};
      Prepare(standing);
    }
    const std::optional<Clear> masked = MaskedPartOf(clear);
    bound_->Execute(masked ? Clear{.color = clear.color, .depth = clear.depth, .rect = clear.rect}
                           : clear);
    return masked;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.covering_triangle();
    DrawIn(state, {.count = 3});
  }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }

  void Update(const UpdateTexture& update) override {
    bound_->Close();
    textures_.Update(update);
  }

  // Nothing is submitted, as a wait would hide a missing barrier from the validation layer.
  void Upload() override {
    bound_->Close();
    geometry_.Upload(playback_);
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    bound_->Close();
    const GpuImage& depth_stencil = bound_->depth_stencil();
    CapturedPlanes read;
    if (planes.color) read.color = ReadAspect<Rgba8>(bound_->color(), VK_IMAGE_ASPECT_COLOR_BIT);
    if (planes.depth) {
      read.depth = ReadAspect<StoredDepth>(depth_stencil, VK_IMAGE_ASPECT_DEPTH_BIT);
      const StoredDepth mask = DepthMaskOf(passes_.format());
      for (StoredDepth& pixel : read.depth.pixels) pixel &= mask;
    }
    if (planes.stencil) {
      read.stencil = ReadAspect<std::uint8_t>(depth_stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
    }
    return read;
  }

  void Finish() override {
    bound_->Close();
    bindings_.reset();
    commands_.SubmitAndWait();
  }

  // The pass between keeps a device from joining the two.
  void Interrupt() override {
    bound_->Open();
    Bind(Canvas::kElsewhere);
    Erase({.color = kColorElsewhere, .depth = 0.375F, .stencil = 0x5a});
    Bind(Canvas::kTarget);
    bound_->Open();
  }

  // What has been recorded still runs, before the device is destroyed.
  bool Reset(const ResetDevice& /*reset*/) override {
    Finish();
    return false;
  }

  void CheckErrors() override { instance_.CheckValidation(); }
  std::unique_ptr<TimerQuery> NewTimerQuery() override;

  VkCommandBuffer OutsideRenderPass() {
    bound_->Close();
    return commands_.Recording();
  }

 private:
  Bindings& Prepare(const State& state) {
    bound_->Open();
    if (!bindings_) bindings_.emplace(device_.vk(), commands_.Recording(), pipelines_.layout());
    bindings_->SetPipeline(pipelines_.For(state));
    bindings_->SetDynamicState(state, size_);
    return *bindings_;
  }

  void DrawIn(const State& state, const Draw& draw) {
    Bindings& bindings = Prepare(state);
    bindings.SetConstants(state);
    for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
      bindings.SetTexture(unit, textures_.SetFor(state.samplers[unit]));
    }
    geometry_.Submit(draw, state, bindings);
  }

  template <class Pixel>
  Image<Pixel> ReadAspect(const GpuImage& image, VkImageAspectFlags aspect) {
    auto result = Image<Pixel>::Filled(size_.width, size_.height);
    const std::span bytes = std::as_writable_bytes(std::span(result.pixels));
    const GpuBuffer buffer =
        memory_.NewBuffer(bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::kHostReads);
    image.CopyTo(buffer.handle(), aspect);
    Finish();
    buffer.Read(bytes);
    return result;
  }

  Instance& instance_;
  const Playback& playback_;
  Target size_;
  LogicalDevice device_;
  Memory memory_;
  Commands commands_;
  RenderPasses passes_;
  RenderTarget target_;
  RenderTarget elsewhere_;
  std::optional<RenderTarget> spare_;
  RenderTarget* bound_ = &target_;
  Geometry geometry_;
  Textures textures_;
  Pipelines pipelines_;
  std::optional<Bindings> bindings_;
};

class Timestamps final : public TimerQuery {
 public:
  Timestamps(VulkanBackend& backend, const LogicalDevice& device)
      : backend_(backend),
        device_(device),
        vk_(device.vk()),
        pool_(device.Make(vk_.CreateQueryPool, vk_.DestroyQueryPool,
                          {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                           .queryCount = 2})) {}

  void Start() override {
    VkCommandBuffer commands = backend_.OutsideRenderPass();
    vk_.CmdResetQueryPool(commands, pool_.get(), 0, 2);
    vk_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool_.get(), 0);
  }

  std::optional<double> StopSeconds() override {
    vk_.CmdWriteTimestamp(backend_.OutsideRenderPass(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                          pool_.get(), 1);
    backend_.Finish();
    std::array<std::uint64_t, 2> ticks{};
    vk_.GetQueryPoolResults(device_.handle(), pool_.get(), 0, 2, sizeof ticks, ticks.data(),
                            sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    const Adapter& adapter = device_.adapter();
    const std::uint64_t elapsed =
        (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - adapter.timestamp_bits));
    return static_cast<double>(elapsed) * adapter.properties.limits.timestampPeriod * 1e-9;
  }

 private:
  VulkanBackend& backend_;
  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Owned<VkQueryPool> pool_;
};

std::unique_ptr<TimerQuery> VulkanBackend::NewTimerQuery() {
  if (device_.adapter().timestamp_bits == 0) return nullptr;
  return std::make_unique<Timestamps>(*this, device_);
}

std::unique_ptr<Device> Open(const std::string& name) {
  PrepareLoader(name);
  const auto instance = std::make_shared<Instance>(OpenLoader(), WantsValidation());
  const auto adapter =
      std::make_shared<const Adapter>(Examine(*instance, ChooseDevice(*instance, name)));
  const DeviceInfo info{.renderer = adapter->properties.deviceName,
                        .driver_version = adapter->driver_version,
                        .library = IcdLibrary(LogicalDevice(*instance, *adapter)),
                        .software = adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                        .profile = adapter->profile};
  instance->CheckValidation();
  return NewReplayingDevice(info, [=](const Playback& playback) {
    return std::make_unique<VulkanBackend>(*instance, *adapter, playback);
  });
}

}  // namespace
}  // namespace gnomon::vulkan

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::vulkan::Open); }
