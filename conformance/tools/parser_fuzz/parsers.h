// What the fuzzer does with an input for each of gnomon's own parsers.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// Valid inputs. Most come from the project's own files and writers, so they follow the formats.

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
std::vector<std::string> ObjSeeds();
std::vector<std::string> OffSeeds();
std::vector<std::string> PlySeeds();
std::vector<std::string> RawSeeds();
std::vector<std::string> StlSeeds();
std::vector<std::string> GltfSeeds();
std::vector<std::string> BaselineSeeds();

struct Parser {
  std::string_view name{};
  // Throws InputError for an input that the parser refuses. One that it takes is put to use, and
  // any other exception is a finding.
  void (*exercise)(std::string_view input) = nullptr;
  // Valid inputs to start from.
  std::vector<std::string> (*seeds)() = nullptr;
};

std::span<const Parser> Parsers();

// Throws InputError if there is none.
const Parser& ParserNamed(std::string_view name);

}  // namespace gnomon
