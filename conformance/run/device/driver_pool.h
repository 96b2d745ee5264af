#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "conformance/run/device/driver_client.h"

namespace gnomon {

// Several processes of one driver. Threads may call Run at once, and each gets an idle one.
class DriverPool {
 public:
  void Add(std::unique_ptr<DriverClient> client) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(client));
    returned_.notify_one();
  }

  DriverReply Run(const Frame& frame) {
    const auto give_back = [this](DriverClient* client) {
      Add(std::unique_ptr<DriverClient>(client));
    };
    const std::unique_ptr<DriverClient, decltype(give_back)> client(Take().release(), give_back);
    return client->Run(frame);
  }

 private:
  std::unique_ptr<DriverClient> Take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return !idle_.empty(); });
    std::unique_ptr<DriverClient> client = std::move(idle_.back());
    idle_.pop_back();
    return client;
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<DriverClient>> idle_;
};

}  // namespace gnomon
