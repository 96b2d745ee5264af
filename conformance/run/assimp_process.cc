#include "conformance/run/assimp_process.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "conformance/os/child_process.h"
#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "reference/base/input_error.h"
#include "reference/mesh/assimp_import.h"
#include "reference/mesh/model_reader.h"

namespace gnomon {
namespace {

constexpr const char* kImportFlag = "--import-with-assimp";

struct Imported {
  std::string error{};
  Model model{};
};

// Both ends are one program, so plain values travel as their bytes. `move(address, size)` writes
// them or reads them, and a reader's containers grow to the sizes that it has read.
template <class Move, class Value>
void MoveBytes(const Move& move, Value& value) {
  const auto each = [&](auto&... members) { (MoveBytes(move, members), ...); };
  if constexpr (std::is_trivially_copyable_v<Value>) {
    move(&value, sizeof value);
  } else if constexpr (std::is_same_v<Value, Imported>) {
    each(value.error, value.model.meshes, value.model.nodes, value.model.joints);
  } else if constexpr (std::is_same_v<Value, Mesh>) {
    each(value.positions, value.normals, value.uvs, value.influences, value.triangles);
  } else if constexpr (std::is_same_v<Value, Node>) {
    each(value.name, value.parent, value.transform, value.meshes);
  } else if constexpr (std::is_same_v<Value, Joint>) {
    each(value.name, value.node, value.inverse_bind);
  } else {
    std::size_t size = value.size();
    each(size);
    value.resize(size);
    for (auto& element : value) each(element);
  }
}

// The answer ends with its size, since assimp may print before it.
[[noreturn]] void ServeImport(const std::string& path, std::size_t size) {
  std::string bytes(size, '\0');
  std::cin.read(bytes.data(), std::ssize(bytes));
  Imported imported;
  try {
    imported.model = ImportWithAssimp(path, bytes);
  } catch (const std::exception& error) {
    imported.error = error.what();
  }
  std::string answer;
  const auto write = [&](const void* from, std::size_t count) {
    answer.append(static_cast<const char*>(from), count);
  };
  MoveBytes(write, imported);
  size = answer.size();
  MoveBytes(write, size);
  std::cout << answer << std::flush;
  std::_Exit(std::cout ? EXIT_SUCCESS : EXIT_FAILURE);
}

Model ImportInChild(const std::filesystem::path& path, std::string_view bytes) {
  ChildProcess child(
      {ProgramPath().string(), kImportFlag, path.string(), std::to_string(bytes.size())}, {});
  std::string answer;
  const auto never = [] {
    ThrowIfInterrupted();
    return false;
  };
  child.Exchange(bytes, answer, never, ChildProcess::Deadline::max());
  if (!child.Succeeded()) {
    throw InputError(fmt::format(
        "assimp, which reads this format, {}; export the model as glTF 2, OBJ, PLY or STL",
        child.Ending()));
  }
  const char* at = &answer.at(answer.size() - sizeof(std::size_t));
  const auto read = [&](void* to, std::size_t count) {
    std::memcpy(to, std::exchange(at, at + count), count);
  };
  std::size_t size = 0;
  MoveBytes(read, size);
  at -= size + sizeof size;
  Imported imported;
  MoveBytes(read, imported);
  if (!imported.error.empty()) throw InputError(imported.error);
  return std::move(imported.model);
}

}  // namespace

void IsolateAssimp(const std::vector<std::string>& arguments) {
  if (arguments.size() == 3 && arguments[0] == kImportFlag)
    ServeImport(arguments[1], std::stoull(arguments[2]));
  if (HasAssimp()) ImportOtherFormatsWith(ImportInChild);
}

}  // namespace gnomon
