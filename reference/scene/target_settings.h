// What a scene is drawn into; docs/scene.schema.json describes each field.
#pragma once

#include <optional>
#include <set>

#include "reference/frame/capability.h"
#include "reference/frame/formats.h"

namespace gnomon {

struct SceneTarget {
  int samples = 1;  // 1, 2, 4 or 8.
  bool window = false;
  std::optional<DepthFormat> depth_format{};  // It has depth and stencil. None is the device's own.
  std::set<Capability> paths{};
};

}  // namespace gnomon
