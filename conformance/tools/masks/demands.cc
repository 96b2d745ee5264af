#include "conformance/tools/masks/demands.h"

#include <algorithm>
#include <utility>

#include "conformance/judge/permitted.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

constexpr DepthFormat kUnstatedFormat = DepthFormat::kD24S8;

DepthFormat EngineFormat(const Scene& scene) {
  return scene.target.depth_format.value_or(kUnstatedFormat);
}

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
  bool Holds(double x, double y, const DepthRange& depth) const {
    return !radius_ || (Length(PointAt(x, y, depth.lo) - center_) < *radius_ &&
                        Length(PointAt(x, y, depth.hi) - center_) < *radius_);
  }

 private:
  // In the eye's space, for a place in the image.
  Vec3d PointAt(double x, double y, StoredDepth depth) const {
    const Vec4d& across = lens_.rows[0];
    const Vec4d& upward = lens_.rows[1];
    const double up = (1 - (2 * y / scene_.height) + upward.z) / upward.y;
    const double right = ((2 * x / scene_.width) - 1 + across.z - (across.y * up)) / across.x;
    const double distance = scene_.camera.near_distance /
                            (1 - (DepthValue(depth, EngineFormat(scene_)) / kDepthAtInfinity));
    return distance * Vec3d{right, up, -1};
  }

  const Scene& scene_;
  std::optional<double> radius_;
  Vec3d center_;
  Matrix lens_;
};

Image<Demand> DemandsOfMask(const Scene& scene, const DeviceProfile& engine,
                            const std::vector<PermittedPlanes>& answers, std::size_t mask) {
  const SurveyOrder order(scene);
  const int sample = order.SampleOf(mask);
  const SamplePosition at = PositionOf(engine.sample_positions, scene.target.samples, sample);
  const double far_depth = static_cast<float>(FarDepth(scene.camera));
  const StoredDepth background = ToStored({far_depth, far_depth}, EngineFormat(scene)).lo;
  const Reach reach(scene, scene.lights[order.LightOf(mask)]);
  const PermittedPlanes& shadowed = answers[order.CaptureOf(mask, Question::kShadowed)];
  auto demands = Image<Demand>::Filled(scene.width, scene.height, Demand::kFree);
  for (int y = 0; y < scene.height; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      const DepthRange& depth = answers[sample].depth.at(x, y);
      if (depth.hi >= background || !reach.Holds(x + at[0] / 16.0, y + at[1] / 16.0, depth) ||
          !IsSurelyZero(answers[order.CaptureOf(mask, Question::kTurnedAway)], x, y) ||
          !IsSurelyZero(answers[order.CaptureOf(mask, Question::kInsideSolid)], x, y)) {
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

Demands SurveyedDemands(const Scene& scene, const DeviceProfile& engine) {
  Demands demands{.survey = SurveyFrame(scene)};
  const std::vector<PermittedPlanes> answers = Permit(demands.survey, engine);
  const std::vector<PermittedPlanes> exact =
      Exactly(Rasterize(demands.survey, OptionsLike(engine)));
  for (std::size_t mask = 0; mask < scene.lights.size() * scene.target.samples; ++mask) {
    demands.masks.push_back(DemandsOfMask(scene, engine, answers, mask));
    demands.of_oracle.push_back(DemandsOfMask(scene, engine, exact, mask));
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
  return {.api = Api::kOpenGl, .subpixel_bits = subpixel_bits, .depth_format = kUnstatedFormat};
}

Demands DemandsOf(const Scene& scene, const DeviceProfile& engine) {
  Demands demands = SurveyedDemands(scene, engine);
  Scene endless = scene;
  endless.shadow.distance.reset();
  if (!MakeEndless(endless.objects) && !scene.shadow.distance) return demands;

  // Engines shape a volume's end in many ways, so all that lies beyond it is free.
  const Demands further = SurveyedDemands(endless, engine);
  for (const auto member : {&Demands::masks, &Demands::of_oracle}) {
    for (std::size_t mask = 0; mask < demands.masks.size(); ++mask) {
      std::vector<Demand>& pixels = (demands.*member)[mask].pixels;
      std::ranges::transform(pixels, (further.*member)[mask].pixels, pixels.begin(),
                             [](Demand a, Demand b) { return a == b ? a : Demand::kFree; });
    }
  }
  return demands;
}

}  // namespace gnomon
