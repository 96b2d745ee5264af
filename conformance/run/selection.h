#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "conformance/cases/catalogue.h"
#include "reference/frame/frame.h"

namespace gnomon {

// The cases that match any glob, or all if there is none. Throws InputError for a glob that
// matches nothing.
std::vector<Case> MatchCases(std::vector<Case> catalogue, const std::vector<std::string>& globs);

// Whether the argument is a folder. A glob that matches a case is none, unless it has a slash.
bool NamesFolder(const std::string& argument, const std::vector<Case>& catalogue);

// The path as a case's name. Throws InputError if it cannot be one.
std::string NameOfFile(const std::string& path);

// The names of the .json files in the folder and below, sorted; each holds a slash. Hidden files
// and gnomon's own reports are left out. Throws InputError if there is none.
std::vector<std::string> SceneFilesIn(const std::string& folder);

// An argument is a folder of scenes, a file if it ends in .json, a glob if it matches a case, or
// else any file. Each file is read once here, so that a bad one throws InputError before any
// work starts. The catalogue's cases come first, in its order, and then the folders'.
std::vector<Case> Select(std::vector<Case> catalogue, const std::vector<std::string>& arguments);

// Whether it is a frame file, and so neither a scene nor a model. Throws InputError.
bool HoldsFrame(const std::filesystem::path& path);

// The valid frame of a scene file, a model file or a frame file. Throws InputError.
Frame FrameOfFile(const std::filesystem::path& path);

}  // namespace gnomon
