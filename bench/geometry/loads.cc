#include "bench/geometry/loads.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace gnomon {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

Vec3 PointOnTube(double along, double around) {
  const Vec3d radial{std::cos(2 * along), std::sin(2 * along), 0};
  const Vec3d up{0, 0, 1};
  // The knot lies on a torus, whose normal is square to it.
  const Vec3d normal = std::cos(3 * along) * radial + std::sin(3 * along) * up;
  const Vec3d tangent = 2 * (2 + std::cos(3 * along)) * Cross(up, radial) +
                        3 * (std::cos(3 * along) * up - std::sin(3 * along) * radial);
  const Vec3d binormal = Normalize(Cross(tangent, normal));
  return Narrow(2 * radial + normal +
                0.4 * (std::cos(around) * normal + std::sin(around) * binormal));
}

Mesh MakeTube(std::uint32_t rings, std::uint32_t segments) {
  Mesh mesh{.solid = true};
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t segment = 0; segment <= segments; ++segment) {
      const auto here = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.push_back(
          PointOnTube(kTurn * (ring % rings) / rings, kTurn * (segment % segments) / segments));
      if (ring == rings || segment == segments) continue;
      const std::uint32_t ahead = here + segments + 1;
      mesh.triangles.push_back({here, here + 1, ahead + 1});
      mesh.triangles.push_back({here, ahead + 1, ahead});
    }
  }
  return mesh;
}

Mesh Bent(Mesh mesh) {
  for (Vec3& position : mesh.positions) position.z += position.x * position.x / 8;
  return mesh;
}

}  // namespace

std::string Load::Name() const {
  return std::string(NameOf(kind)) + "-" + std::to_string(triangles());
}

std::vector<Load> AllLoads() {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 5> kSizes{
      {{50, 10}, {150, 20}, {625, 80}, {2000, 250}, {6250, 800}}};
  std::vector<Load> loads;
  for (const LoadKind kind : {LoadKind::kStatic, LoadKind::kSkinned}) {
    for (const auto& [rings, segments] : kSizes) loads.push_back({kind, rings, segments});
  }
  loads.push_back({LoadKind::kShuffled, 625, 80});
  return loads;
}

std::vector<Mesh> PosesOf(const Load& load) {
  std::vector<Mesh> poses;
  poses.push_back(MakeTube(load.rings, load.segments));
  if (load.kind == LoadKind::kSkinned) poses.push_back(Bent(poses.front()));
  if (load.kind == LoadKind::kShuffled)
    std::ranges::shuffle(poses.front().triangles, std::mt19937(1));
  return poses;
}

std::vector<Vec4> LightPath() {
  // Too many for a branch predictor to learn the silhouettes.
  constexpr int kPlaces = 1024;
  std::vector<Vec4> path;
  path.reserve(kPlaces);
  for (int i = 0; i < kPlaces; ++i) {
    const double angle = 0.5 + 37 * kTurn * i / kPlaces;
    path.push_back(
        Narrow(Vec4d{9 * std::cos(angle), 9 * std::sin(angle), 6 * std::cos(0.3 * angle), 1}));
  }
  return path;
}

}  // namespace gnomon
