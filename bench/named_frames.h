// The frames to time, from the files and folders that the user names.
#pragma once

#include <string>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

struct NamedFrame {
  std::string name{};  // Unique, and without a slash.
  std::string file{};
  Frame frame{};
  int samples = 1;  // Of a pixel.
};

// Each argument is a scene, a model, a frame file or a folder; with none, gnomon's own scenes. A
// scene gives a frame for each count in `samples`, named NAME@COUNT unless the count is its own.
// Throws InputError.
std::vector<NamedFrame> ReadNamedFrames(const std::vector<std::string>& arguments,
                                        const std::vector<int>& samples);

}  // namespace gnomon
