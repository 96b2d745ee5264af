#include "drivers/vulkan/timestamps.h"

#include <array>
#include <utility>

namespace gnomon::vulkan {
namespace {

class Timestamps final : public TimerQuery {
 public:
  Timestamps(const LogicalDevice& device, std::function<VkCommandBuffer()> recording,
             std::function<void()> finish)
      : recording_(std::move(recording)),
        finish_(std::move(finish)),
        device_(device),
        vk_(device.vk()),
        pool_(device.Make(vk_.CreateQueryPool, vk_.DestroyQueryPool,
                          {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                           .queryCount = 2})) {}

  void Start() override {
    VkCommandBuffer commands = recording_();
    vk_.CmdResetQueryPool(commands, pool_.get(), 0, 2);
    vk_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool_.get(), 0);
  }

  std::optional<double> StopSeconds() override {
    vk_.CmdWriteTimestamp(recording_(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 1);
    finish_();
    std::array<std::uint64_t, 2> ticks{};
    vk_.GetQueryPoolResults(device_.handle(), pool_.get(), 0, 2, sizeof ticks, ticks.data(),
                            sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    const Adapter& adapter = device_.adapter();
    const std::uint64_t elapsed =
        (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - adapter.timestamp_bits));
    return static_cast<double>(elapsed) * adapter.properties.limits.timestampPeriod * 1e-9;
  }

 private:
  std::function<VkCommandBuffer()> recording_;
  std::function<void()> finish_;
  const LogicalDevice& device_;
  const DeviceFunctions& vk_;
  Owned<VkQueryPool> pool_;
};

}  // namespace

std::unique_ptr<TimerQuery> NewTimestamps(const LogicalDevice& device,
                                          std::function<VkCommandBuffer()> recording,
                                          std::function<void()> finish) {
  if (device.adapter().timestamp_bits == 0) return nullptr;
  return std::make_unique<Timestamps>(device, std::move(recording), std::move(finish));
}

}  // namespace gnomon::vulkan
