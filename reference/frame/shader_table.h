// Shaders written in C++, which a draw calls by name. docs/library.md describes the table.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "reference/frame/frame.h"

namespace gnomon {

struct ShaderInput {
  std::array<double, 4> color{};       // What State::shader gives the pixel.
  std::span<const double> varyings{};  // Interpolated in perspective.
  std::span<const float> constants{};
};

struct ShaderEntry {
  // Gives red, green, blue and alpha, which are then clamped to 0 to 1; a NaN becomes 0. What it
  // captures is the shader's own data. Several threads call it at once, in no order.
  std::function<std::array<double, 4>(const ShaderInput&)> shade{};
  int varyings = 0;  // How many of each a call must give.
  std::size_t constants = 0;
  // A promise that State::shader alone is a good stand-in, so that devices draw without the call.
  bool runs_on_devices = false;
};

// Gives ShaderInput::color, as every device does.
inline constexpr std::string_view kFixedShader = "fixed";

class ShaderTable {
 public:
  // With the built-in shaders: kFixedShader, and kPhongShader of phong.h.
  ShaderTable();

  // These throw InputError: for a name that is taken or an entry that no call could use, and for a
  // name that is unknown or built in.
  void Register(const std::string& name, ShaderEntry entry);
  void Unregister(std::string_view name);

  // Null if there is none. An entry stays where it is until it is unregistered.
  const ShaderEntry* Find(std::string_view name) const;

  // Throws InputError if there is none, or if it takes other counts than the call gives.
  const ShaderEntry& EntryFor(const ShaderCall& call) const;

 private:
  std::map<std::string, ShaderEntry, std::less<>> entries_;
};

const ShaderTable& BuiltInShaders();

// The first shader that the frame calls and devices cannot run, or that the table lacks.
std::optional<std::string> OracleOnlyShader(const Frame& frame,
                                            const ShaderTable& table = BuiltInShaders());

// The frame without its calls of shaders that devices can run.
Frame ForDevices(Frame frame, const ShaderTable& table = BuiltInShaders());

}  // namespace gnomon
