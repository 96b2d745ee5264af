#include "reference/shadow/collecting_server.h"

#include <string>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {

std::shared_ptr<const ShadowCaster> CollectingServer::MakeCaster(const Mesh& mesh) {
  return std::make_shared<const ShadowCaster>(mesh);
}

void CollectingServer::BeginScene(const ShadowOptions& options) {
  options_ = options;
  lights_.clear();
  casters_.clear();
}

void CollectingServer::AttachLight(const Vec4d& light) { lights_.push_back(light); }

void CollectingServer::AttachCaster(std::shared_ptr<const ShadowCaster> caster,
                                    const Placement& placement) {
  casters_.push_back({std::move(caster), placement});
}

std::vector<ShadowPass> CollectingServer::EndScene() {
  std::vector<ShadowPass> passes;
  passes.reserve(lights_.size());
  try {
    for (const Vec4d& light : lights_) passes.push_back(PassOf(light));
  } catch (const InputError& error) {
    throw InputError("lights[" + std::to_string(passes.size()) + "]: " + error.what());
  }
  return passes;
}

}  // namespace gnomon
