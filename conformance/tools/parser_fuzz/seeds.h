// Valid inputs. Most come from the project's own files and writers, so they follow the formats.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gnomon {

// Parts the .coor text of an input from its .poly text.
inline constexpr char kBetweenCoorAndPoly = '|';

// Holds the meshes and textures that the scenes name.
std::filesystem::path SeedSceneFolder();

std::vector<std::string> SceneSeeds();
std::vector<std::string> FrameSeeds();
std::vector<std::string> ProtocolSeeds();
std::vector<std::string> N3dSeeds();
std::vector<std::string> CoorPolySeeds();
std::vector<std::string> NeheSeeds();
std::vector<std::string> BaselineSeeds();

}  // namespace gnomon
