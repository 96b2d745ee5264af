// What the models of a coarse depth buffer share.
#pragma once

#include "conformance/tools/cli/broken_gl_watcher.h"

namespace gnomon::gl {

// 1 if greater depths are behind, -1 if lesser ones are, and otherwise 0.
int DirectionOfTest();

// By more than a step of any format. Nothing is behind a NaN, or before it.
bool IsBehind(float depth, float other, int direction);

bool IsOpaque();

// The draw's nearest depth at each pixel, found by drawing it elsewhere. NaN where it is not.
Image<float> DepthsOf(const Call& draw, const Rect& bounds);

// NaN if any pixel is.
float FarthestIn(const Image<float>& depths, const Rect& block);

}  // namespace gnomon::gl
