// Draws with several samples, and reads each sample's shadow, for which OpenGL has no call.
#pragma once

#include <cstdint>
#include <vector>

namespace engine {

// Binds a framebuffer with so many samples, for as long as the context lives. Throws if the device
// has none.
void UseSamples(int samples);

// After DrawVolumes. Returns kLit where the sample is lit and else 0, with the bottom row first.
std::vector<std::uint8_t> ReadSampleMask(int sample);

}  // namespace engine
