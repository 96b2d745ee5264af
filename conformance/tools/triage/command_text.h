// A valid frame's parts in words, safe for a terminal.
#pragma once

#include <string>

#include "conformance/tools/triage/history.h"
#include "reference/frame/playback.h"

namespace gnomon {

// Such as "surface 1 layer 2 sample 3", with only the parts of which the surface has several.
std::string SliceText(const Frame& frame, const Slice& slice);

// Such as "3,4", or "3,4 of surface 1" unless it is of a target of one sample.
std::string PixelText(const Frame& frame, const Capture& capture, PixelPlace pixel);

// Such as "16x16, d24s8, 4 samples".
std::string SurfaceText(const Frame& frame, SurfaceId id, DepthFormat own_format);

// The playback has taken the commands before this one.
std::string CommandText(const Playback& playback, const Command& command);

// The fields in which it differs from the other.
std::string StateText(const Frame& frame, const State& state, const State& other);

}  // namespace gnomon
