#pragma once

#include "conformance/judge/ranges.h"
#include "reference/frame/frame.h"

namespace gnomon {

// Holds each sample at coordinates within these, moved by up to `snap` texels.
ColorRange SampleBounds(const Texture& texture, const Sampler& sampler, const Interval& u,
                        const Interval& v, double snap);

}  // namespace gnomon
