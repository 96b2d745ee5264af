#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace gnomon {

template <class Value>
struct Keyframe {
  double time = 0;  // Seconds.
  Value value{};
};

// A value that changes with time: linearly between keyframes, and not at all outside them.
template <class Value>
struct Track {
  std::vector<Keyframe<Value>> keyframes{};  // By increasing time; none for a constant value.
  bool loop = false;  // The span from the first keyframe to the last repeats, both ways.

  // `constant` is the value if there is no keyframe. The time must be finite.
  Value At(double time, const Value& constant) const {
    if (keyframes.empty()) return constant;
    const double start = keyframes.front().time;
    const double period = keyframes.back().time - start;
    if (loop && period > 0) {
      const double phase = std::fmod(time - start, period);
      time = start + (phase < 0 ? phase + period : phase);
    }
    const auto next = std::ranges::upper_bound(keyframes, time, {}, &Keyframe<Value>::time);
    if (next == keyframes.begin()) return next->value;
    const Keyframe<Value>& last = *(next - 1);
    if (next == keyframes.end()) return last.value;
    return last.value + (time - last.time) / (next->time - last.time) * (next->value - last.value);
  }
};

}  // namespace gnomon
