#include "reference/shadow/volume.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

// A narrow sum, unlike std::count's, fills a SIMD register with many triangles.
std::uint32_t CountOf(const std::vector<std::int8_t>& weights, std::int8_t weight) {
  std::uint32_t count = 0;
  for (const std::int8_t each : weights) count += each == weight ? 1 : 0;
  return count;
}

// Makes each vertex once, when a triangle first needs it, so that shared edges share their bits.
class VolumeBuilder {
 public:
  VolumeBuilder(const ShadowCaster& caster, const Vec4& light, const std::optional<VolumeEnd>& end)
      : caster_(caster),
        light_(light),
        end_(end),
        near_(caster.positions.size(), kNone),
        far_(HasFarCaps() ? caster.positions.size() : 1, kNone) {}

  ShadowVolume Build() && {
    // The far side of a solid reaches on beyond the end of its lit side's volume.
    const Silhouette silhouette =
        FindSilhouette(caster_, light_, /*every_triangle=*/end_.has_value());
    const std::size_t turned = CountOf(silhouette.weights, -1);
    volume_.near_caps = CountOf(silhouette.weights, 1) + turned;
    MakeRoom(silhouette.edges.size());
    for (const auto& [from, to] : silhouette.edges) {
      Add({Near(to), Near(from), Far(from)});
      if (HasFarCaps()) Add({Near(to), Far(from), Far(to)});
    }
    if (HasFarCaps()) AddFarCaps(silhouette);
    AddNearCaps(silhouette, 1);
    volume_.first_turned = volume_.corners.size() - 3 * turned;
    if (turned > 0) AddNearCaps(silhouette, -1);
    PlaceVertices();
    return std::move(volume_);
  }

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  // Otherwise the rays are parallel, and meet at one point at infinity that closes the volume.
  bool HasFarCaps() const { return light_.w != 0 || end_; }

  void MakeRoom(std::size_t sides) {
    volume_.corners.resize((HasFarCaps() ? 6 : 3) * (sides + volume_.near_caps));
    next_corner_ = volume_.corners.begin();
    volume_.sources.resize(std::min(near_.size() + far_.size(), volume_.corners.size()));
  }

  std::uint32_t IndexOf(std::uint32_t& index, std::uint32_t source) {
    if (index == kNone) {
      index = static_cast<std::uint32_t>(vertex_count_);
      volume_.sources[vertex_count_++] = source;
    }
    return index;
  }

  std::uint32_t Near(std::uint32_t welded) { return IndexOf(near_[welded], 2 * welded); }

  [[gnu::always_inline]] std::uint32_t Far(std::uint32_t welded) {
    return IndexOf(far_[HasFarCaps() ? welded : 0], 2 * welded + 1);
  }

  void PlaceVertices() {
    volume_.sources.resize(vertex_count_);
    volume_.vertices.resize(vertex_count_);
    std::ranges::transform(volume_.sources, volume_.vertices.begin(), [&](std::uint32_t source) {
      const Vec3& position = caster_.positions[source / 2];
      return source % 2 == 0 ? BufferPosition(position) : Extruded(position);
    });
  }

  Float4 Extruded(const Vec3& p) const {
    if (end_) {
      const Vec3d away = light_.w * Widen(p) - Widen(light_).xyz();
      const double length = Length(TransformDirection(end_->object_to_world, away));
      // A vertex on which the light lies is extruded in no direction.
      return BufferPosition(length == 0 ? p : Narrow(Widen(p) + end_->distance / length * away));
    }
    if (light_.w == 0) return {-light_.x, -light_.y, -light_.z, 0};
    return {p.x - light_.x, p.y - light_.y, p.z - light_.z, 0};
  }

  // A braced list is evaluated in order, so every compiler numbers the vertices alike.
  void Add(const Triangle& triangle) {
    for (const std::uint32_t corner : triangle) *next_corner_++ = corner;
  }

  void AddFarCaps(const Silhouette& silhouette) {
    for (std::size_t i = 0; i < caster_.triangles.size(); ++i) {
      const auto [a, b, c] = caster_.triangles[i];
      if (silhouette.weights[i] > 0) Add({Far(c), Far(b), Far(a)});
      if (silhouette.weights[i] < 0) Add({Far(a), Far(b), Far(c)});
    }
  }

  void AddNearCaps(const Silhouette& silhouette, int weight) {
    for (std::size_t i = 0; i < caster_.triangles.size(); ++i) {
      if (silhouette.weights[i] != weight) continue;
      const auto [a, b, c] = caster_.triangles[i];
      Add({Near(a), Near(b), Near(c)});
    }
  }

  const ShadowCaster& caster_;
  Vec4 light_;
  std::optional<VolumeEnd> end_;
  std::vector<std::uint32_t> near_;  // For each welded vertex, its place in the volume.
  std::vector<std::uint32_t> far_;
  ShadowVolume volume_;
  std::vector<std::uint32_t>::iterator next_corner_;
  std::size_t vertex_count_ = 0;
};

double SizeInClipSpace(const Float4x4& matrix, const Float4& vertex) {
  double size = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i)
    size += std::abs(double{matrix[i]} * vertex[i % 4]);
  return size;
}

double RoundDownToPowerOfTwo(double value) {
  constexpr std::uint64_t kExponentBits = std::uint64_t{0x7ff} << 52;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & kExponentBits);
}

}  // namespace

ShadowVolume BuildVolume(const ShadowCaster& caster, const Vec4& light,
                         const std::optional<VolumeEnd>& end) {
  return VolumeBuilder(caster, light, end).Build();
}

std::vector<Float4> ExtrusionVertices(const ShadowCaster& caster) {
  std::vector<Float4> vertices;
  vertices.reserve(2 * caster.positions.size());
  for (const Vec3& p : caster.positions) {
    vertices.insert(vertices.end(), {BufferPosition(p), Float4{p.x, p.y, p.z, 0}});
  }
  return vertices;
}

void BalanceVerticesAtInfinity(const Float4x4& object_to_clip, ShadowVolume& volume) {
  double target = 0;
  for (const Float4& vertex : volume.vertices) {
    if (vertex[3] != 0) target = std::max(target, SizeInClipSpace(object_to_clip, vertex));
  }
  for (Float4& vertex : volume.vertices) {
    if (vertex[3] != 0) continue;
    const double size = SizeInClipSpace(object_to_clip, vertex);
    // A vertex on which the light lies is extruded in no direction.
    if (size == 0) continue;
    const Vec3 scaled =
        Narrow(RoundDownToPowerOfTwo(target / size) * Vec3d{vertex[0], vertex[1], vertex[2]});
    if (IsFinite(scaled)) vertex = {scaled.x, scaled.y, scaled.z, 0};
  }
}

}  // namespace gnomon
