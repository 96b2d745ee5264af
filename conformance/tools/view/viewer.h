// `gnomon view`: a scene, live in a browser. docs/scenes.md describes it.
#pragma once

#include <optional>
#include <string>

#include "conformance/run/runner.h"
#include "conformance/tools/view/local_server.h"
#include "conformance/tools/view/scene_store.h"

namespace gnomon {

// The page and what it asks for. The page holds the scene, and sends it whole with each request.
// `store` must outlive the result.
Site ViewerSite(SceneStore& store, const std::string& scene_name,
                const std::optional<DeviceUnderTest>& device, const std::string& device_line);

}  // namespace gnomon
