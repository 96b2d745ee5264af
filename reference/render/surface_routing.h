// The passes draw to one plain target. This sends their work to the surfaces that a scene asks for;
// docs/techniques.md describes the frames.
#pragma once

#include <string>

#include "reference/frame/frame.h"
#include "reference/scene/scene.h"

namespace gnomon {

// Throws InputError, which names the keys, if the scene's settings do not go together.
void CheckSurfaces(const Scene& scene);

// Rewrites a frame whose commands use only the target. It knows the passes by their markers:
// "stencil" counts, "light" and "modulate" read the counts, and "selection" is never resolved.
void RouteToSurfaces(const Scene& scene, Frame& frame);

// What a capture of depth or stencil is called for one sample: `name` itself, or NAME-sample-S.
std::string NameOfSample(const std::string& name, int sample, int samples);

}  // namespace gnomon
