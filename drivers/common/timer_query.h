#pragma once

#include <optional>

namespace gnomon {

// A stopwatch on the device's own clock.
class TimerQuery {
 public:
  virtual ~TimerQuery() = default;

  virtual void Start() = 0;

  // Waits for the work since Start. None if the clock changed its rate meanwhile.
  virtual std::optional<double> StopSeconds() = 0;
};

}  // namespace gnomon
