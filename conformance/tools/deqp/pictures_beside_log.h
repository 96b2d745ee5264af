#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "conformance/run/runner.h"

namespace gnomon {

// Writes a case's pictures in its PictureFolder beside the log, and returns their paths from there.
// Throws InputError.
std::vector<std::string> WritePicturesBeside(const std::filesystem::path& log_file,
                                             const std::string& name, const Evidence& evidence);

// Only those of an earlier log of this name: a runner tries a failure again with another log, and
// a flake's pictures should last. Throws InputError.
void RemovePicturesBeside(const std::filesystem::path& log_file, const std::string& name);

}  // namespace gnomon
