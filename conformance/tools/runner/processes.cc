#include "conformance/tools/runner/processes.h"

#include <utility>

#include "conformance/os/interruption.h"

namespace gnomon {

DriverProcesses::DriverProcesses(OpenedDevice opened, int count) {
  clients_.push_back(std::move(opened.client));
  while (std::ssize(clients_) < count) {
    clients_.push_back(std::make_unique<DriverClient>(opened.launch, opened.timeout));
  }
  for (const auto& client : clients_) idle_.push_back(client.get());
}

DeviceUnderTest DriverProcesses::AsPool() {
  return {.profile = clients_.front()->info().profile,
          .replay = [this](const Frame& frame) { return RunOnIdle(frame); },
          .concurrent = clients_.size() > 1};
}

DeviceUnderTest DriverProcesses::AsFirst() const {
  DriverClient& first = *clients_.front();
  return {.profile = first.info().profile,
          .replay = [&first](const Frame& frame) { return first.Run(frame); }};
}

std::vector<Lane> DriverProcesses::Lanes(std::optional<int> most_frames) const {
  std::vector<Lane> lanes;
  lanes.reserve(clients_.size());
  for (const auto& each : clients_) {
    lanes.emplace_back([&client = *each, most_frames,
                        posted = std::make_shared<std::int64_t>()](const Frame& frame) {
      const bool renews = most_frames && *posted > 0 && *posted % *most_frames == 0;
      ++*posted;
      return PendingReply([&client, renews, pending = client.Post(frame)] {
        if (renews) client.Stop();
        return pending();
      });
    });
  }
  return lanes;
}

void DriverProcesses::Renew() const {
  if (WasInterrupted()) return;  // One may be in the middle of a frame, and no frame will follow.
  for (const auto& client : clients_) client->Stop();
}

DriverReply DriverProcesses::RunOnIdle(const Frame& frame) {
  const auto give_back = [this](DriverClient* client) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(client);
    returned_.notify_one();
  };
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [this] { return !idle_.empty(); });
  const std::unique_ptr<DriverClient, decltype(give_back)> client(idle_.back(), give_back);
  idle_.pop_back();
  lock.unlock();
  return client->Run(frame);
}

}  // namespace gnomon
