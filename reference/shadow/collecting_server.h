#pragma once

#include <memory>
#include <vector>

#include "reference/shadow/shadow_server.h"

namespace gnomon {

struct PlacedCaster {
  std::shared_ptr<const ShadowCaster> caster{};
  Placement placement{};
};

// Collects a scene, so that a technique need only make the pass of one light.
class CollectingServer : public ShadowServer {
 public:
  std::shared_ptr<const ShadowCaster> MakeCaster(const Mesh& mesh) override;
  void BeginScene(const ShadowOptions& options) override;
  void AttachLight(const Vec4d& light) override;
  void AttachCaster(std::shared_ptr<const ShadowCaster> caster,
                    const Placement& placement) override;
  std::vector<ShadowPass> EndScene() override;

 protected:
  const ShadowOptions& options() const { return options_; }
  const std::vector<PlacedCaster>& casters() const { return casters_; }

 private:
  // EndScene adds the light's number to an InputError from here.
  virtual ShadowPass PassOf(const Vec4d& light) const = 0;

  ShadowOptions options_;
  std::vector<Vec4d> lights_;
  std::vector<PlacedCaster> casters_;
};

}  // namespace gnomon
