// Keyframes, as in appendix C of the glTF 2.0 specification.
#include <algorithm>
#include <cmath>

#include "reference/mesh/model.h"

namespace gnomon {
namespace {

using Numbers = std::vector<double>;

Numbers Mixed(double p, Numbers a, double q, const Numbers& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = p * a[i] + q * b[i];
  return a;
}

double QuaternionDot(const Numbers& a, const Numbers& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Numbers UnitQuaternion(const Numbers& q) {
  return Mixed(1 / std::sqrt(QuaternionDot(q, q)), q, 0, q);
}

// Halves the shorter arc until it is as good as straight. Unlike a sine, a square root gives the
// same bits on every system.
Numbers Slerp(Numbers a, Numbers b, double t) {
  a = UnitQuaternion(a);
  b = UnitQuaternion(Mixed(QuaternionDot(a, b) < 0 ? -1 : 1, b, 0, b));
  for (int i = 0; i < 16; ++i) {
    (t < 0.5 ? b : a) = UnitQuaternion(Mixed(1, a, 1, b));
    t = t < 0.5 ? 2 * t : 2 * t - 1;
  }
  return Mixed(1 - t, a, t, b);
}

Numbers ValueAt(const Channel& channel, double time) {
  const bool is_cubic = channel.interpolation == Interpolation::kCubic;
  const auto size = std::ssize(channel.values) / std::ssize(channel.times) / (is_cubic ? 3 : 1);
  const auto value = [&](std::ptrdiff_t key, int tangent = 0) {
    const auto first = channel.values.begin() + size * (is_cubic ? 3 * key + 1 + tangent : key);
    return Numbers(first, first + size);
  };
  const auto next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
  if (next == 0) return value(0);
  const auto last = next - 1;
  if (next == std::ssize(channel.times) || channel.interpolation == Interpolation::kStep)
    return value(last);
  const double span = channel.times[next] - channel.times[last];
  const double t = (time - channel.times[last]) / span;
  if (is_cubic) {
    const double ease = t * t * (3 - 2 * t);
    return Mixed(1, Mixed(1 - ease, value(last), ease, value(next)), span * t * (1 - t),
                 Mixed(1 - t, value(last, 1), -t, value(next, -1)));
  }
  if (channel.property == &Pose::rotation) return Slerp(value(last), value(next), t);
  return Mixed(1 - t, value(last), t, value(next));
}

}  // namespace

Matrix MatrixOf(const Pose& pose) {
  const Numbers& q = pose.rotation;
  const auto [x, y, z, w] = std::array{q[0], q[1], q[2], q[3]};
  const double s = QuaternionDot(q, q) > 0 ? 2 / QuaternionDot(q, q) : 0;
  const Numbers& t = pose.translation;
  const Matrix rigid{{{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), t[0]},
                       {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), t[1]},
                       {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), t[2]},
                       {0, 0, 0, 1}}}};
  return rigid * Scaling({pose.scale[0], pose.scale[1], pose.scale[2]});
}

void Play(std::size_t animation, double time, Model& model) {
  const std::vector<Channel>& channels = model.animations.at(animation).channels;
  double end = 0;
  for (const Channel& channel : channels) end = std::max(end, channel.times.back());
  if (end > 0 && (time < 0 || time > end)) time -= end * std::floor(time / end);
  std::vector<bool> moved(model.poses.size());
  for (const Channel& channel : channels) {
    model.poses[channel.pose].*channel.property = ValueAt(channel, time);
    if (channel.property != &Pose::weights) moved[channel.pose] = true;
  }
  for (Node& node : model.nodes) {
    if (node.pose && moved[*node.pose]) node.transform = MatrixOf(model.poses[*node.pose]);
  }
}

}  // namespace gnomon
