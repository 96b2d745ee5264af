// Picking and walking the planes of a view.
#pragma once

#include "reference/frame/surface.h"

namespace gnomon {

constexpr Planes PlaneAlone(Plane plane) {
  Planes planes;
  planes[plane] = true;
  return planes;
}

// Calls visit(plane, layer), where the layer counts from the view's first.
template <class Visit>
void ForEachPlaneAndLayer(const Planes& planes, const SurfaceView& view, const Visit& visit) {
  for (const Plane plane : ValuesOf<Plane>()) {
    for (int layer = 0; planes.Has(plane) && layer < view.layers; ++layer) visit(plane, layer);
  }
}

}  // namespace gnomon
