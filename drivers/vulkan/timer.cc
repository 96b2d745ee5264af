#include "drivers/vulkan/timer.h"

#include <array>
#include <cstdint>

namespace gnomon::vulkan {
namespace {

class Timestamps final : public TimerQuery {
 public:
  explicit Timestamps(Session& session)
      : session_(session),
        vk_(session.device().vk()),
        pool_(session.device().Make(vk_.CreateQueryPool, vk_.DestroyQueryPool,
                                    {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2})) {}

  void Start() override {
    VkCommandBuffer commands = session_.OutsideRenderPass();
    vk_.CmdResetQueryPool(commands, pool_.get(), 0, 2);
    vk_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool_.get(), 0);
  }

  std::optional<double> StopSeconds() override {
    vk_.CmdWriteTimestamp(session_.OutsideRenderPass(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                          pool_.get(), 1);
    session_.Finish();
    std::array<std::uint64_t, 2> ticks{};
    vk_.GetQueryPoolResults(session_.device().handle(), pool_.get(), 0, 2, sizeof ticks,
                            ticks.data(), sizeof ticks[0],
                            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    const Adapter& adapter = session_.device().adapter();
    const std::uint64_t elapsed =
        (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - adapter.timestamp_bits));
    return static_cast<double>(elapsed) * adapter.properties.limits.timestampPeriod * 1e-9;
  }

 private:
  Session& session_;
  const DeviceFunctions& vk_;
  Owned<VkQueryPool> pool_;
};

}  // namespace

std::unique_ptr<TimerQuery> NewTimer(Session& session) {
  if (session.device().adapter().timestamp_bits == 0) return nullptr;
  return std::make_unique<Timestamps>(session);
}

}  // namespace gnomon::vulkan
