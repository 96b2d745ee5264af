// The numbers behind the pictures, for the inspector in conformance/tools/web/plane.js.
#pragma once

#include <span>
#include <string>

#include "conformance/judge/judge.h"
#include "reference/frame/captures.h"

namespace gnomon {

// The pixels as they lie in memory: RGBA, a little-endian StoredDepth, or one byte of stencil.
std::span<const unsigned char> PlaneBytes(const CapturedPlanes& planes, Plane plane);

// The expected and actual values and the marks, compressed. It is a script because that is the only
// file whose contents a page on file:// may read.
std::string ValuesScript(const Finding& finding, const CapturedPlanes& expected,
                         const CapturedPlanes& actual);

}  // namespace gnomon
