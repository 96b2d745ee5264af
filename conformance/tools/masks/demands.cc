#include "conformance/tools/masks/demands.h"

#include <algorithm>
#include <utility>

#include "conformance/judge/permitted.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

constexpr DepthFormat kFormat = DepthFormat::kD24S8;

bool IsSurelyZero(const PermittedPlanes& answer, int x, int y) {
  return answer.StencilAt(x, y) == StencilSet::Of(0);
}

// Engines confine a light's passes to its sphere, and skip the casters that lie outside it.
class Reach {
 public:
  Reach(const Scene& scene, const SceneLight& light)
      : scene_(scene),
        radius_(light.reach.radius),
        center_(TransformPoint(ViewMatrix(scene.camera), light.position)),
        lens_(ProjectionMatrix(scene.camera, static_cast<double>(scene.width) / scene.height)) {}

  // A sphere is convex, so the two ends decide.
  bool Holds(int x, int y, const DepthRange& depth) const {
    return !radius_ || (Length(PointAt(x, y, depth.lo) - center_) < *radius_ &&
                        Length(PointAt(x, y, depth.hi) - center_) < *radius_);
  }

 private:
  // In the eye's space.
  Vec3d PointAt(int x, int y, StoredDepth depth) const {
    const Vec4d& across = lens_.rows[0];
    const Vec4d& upward = lens_.rows[1];
    const double up = (1 - ((2.0 * y + 1) / scene_.height) + upward.z) / upward.y;
    const double right =
        (((2.0 * x + 1) / scene_.width) - 1 + across.z - (across.y * up)) / across.x;
    const double distance =
        scene_.camera.near_distance / (1 - (DepthValue(depth, kFormat) / kDepthAtInfinity));
    return distance * Vec3d{right, up, -1};
  }

  const Scene& scene_;
  std::optional<double> radius_;
  Vec3d center_;
  Matrix lens_;
};

Image<Demand> DemandsOfLight(const Scene& scene, const std::vector<PermittedPlanes>& answers,
                             std::size_t light) {
  const double far_depth = static_cast<float>(FarDepth(scene.camera));
  const StoredDepth background = ToStored({far_depth, far_depth}, kFormat).lo;
  const Reach reach(scene, scene.lights[light]);
  const PermittedPlanes& shadowed = answers[CaptureOf(light, Question::kShadowed)];
  auto demands = Image<Demand>::Filled(scene.width, scene.height, Demand::kFree);
  for (int y = 0; y < scene.height; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      const DepthRange& depth = answers[0].depth.at(x, y);
      if (depth.hi >= background || !reach.Holds(x, y, depth) ||
          !IsSurelyZero(answers[CaptureOf(light, Question::kTurnedAway)], x, y) ||
          !IsSurelyZero(answers[CaptureOf(light, Question::kInsideSolid)], x, y)) {
        continue;
      }
      if (IsSurelyZero(shadowed, x, y)) demands.at(x, y) = Demand::kLit;
      if (!shadowed.StencilAt(x, y).Contains(0)) demands.at(x, y) = Demand::kShadow;
    }
  }
  return demands;
}

std::vector<PermittedPlanes> Exactly(const Captures& captures) {
  std::vector<PermittedPlanes> answers;
  for (const CapturedPlanes& planes : captures) {
    PermittedPlanes& answer = answers.emplace_back();
    answer.stencil = planes.stencil;
    answer.free.resize(planes.stencil.height);
    answer.depth = Image<DepthRange>::Filled(planes.depth.width, planes.depth.height);
    std::ranges::transform(planes.depth.pixels, answer.depth.pixels.begin(),
                           [](StoredDepth depth) { return DepthRange{depth, depth}; });
  }
  return answers;
}

Demands SurveyedDemands(const Scene& scene, int subpixel_bits) {
  Demands demands{.survey = SurveyFrame(scene)};
  const std::vector<PermittedPlanes> answers = Permit(demands.survey, EngineProfile(subpixel_bits));
  const std::vector<PermittedPlanes> exact = Exactly(Rasterize(demands.survey));
  for (std::size_t light = 0; light < scene.lights.size(); ++light) {
    demands.lights.push_back(DemandsOfLight(scene, answers, light));
    demands.of_oracle.push_back(DemandsOfLight(scene, exact, light));
  }
  return demands;
}

// Returns whether any had an end.
bool MakeEndless(std::vector<SceneObject>& objects) {
  bool any = false;
  for (SceneObject& object : objects) {
    any |= std::exchange(object.shadow.distance, std::nullopt).has_value();
    any |= MakeEndless(object.children);
  }
  return any;
}

}  // namespace

DeviceProfile EngineProfile(int subpixel_bits) {
  return {.api = Api::kOpenGl, .subpixel_bits = subpixel_bits, .depth_format = kFormat};
}

Demands DemandsOf(const Scene& scene, int subpixel_bits) {
  Demands demands = SurveyedDemands(scene, subpixel_bits);
  Scene endless = scene;
  endless.shadow.distance.reset();
  if (!MakeEndless(endless.objects) && !scene.shadow.distance) return demands;

  // Engines shape a volume's end in many ways, so all that lies beyond it is free.
  const Demands further = SurveyedDemands(endless, subpixel_bits);
  for (const auto member : {&Demands::lights, &Demands::of_oracle}) {
    for (std::size_t light = 0; light < demands.lights.size(); ++light) {
      std::vector<Demand>& pixels = (demands.*member)[light].pixels;
      std::ranges::transform(pixels, (further.*member)[light].pixels, pixels.begin(),
                             [](Demand a, Demand b) { return a == b ? a : Demand::kFree; });
    }
  }
  return demands;
}

}  // namespace gnomon
