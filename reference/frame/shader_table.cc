#include "reference/frame/shader_table.h"

#include <utility>
#include <variant>

#include "reference/base/input_error.h"
#include "reference/frame/phong.h"

namespace gnomon {
namespace {

[[noreturn]] void Refuse(std::string_view name, const std::string& cause) {
  throw InputError("the shader \"" + std::string(name) + "\" " + cause);
}

bool RunsOnDevices(const ShaderCall& call, const ShaderTable& table) {
  const ShaderEntry* entry = table.Find(call.name);
  return entry != nullptr && entry->runs_on_devices;
}

}  // namespace

ShaderTable::ShaderTable() {
  entries_.emplace(kFixedShader,
                   ShaderEntry{.shade = [](const ShaderInput& input) { return input.color; },
                               .runs_on_devices = true});
  entries_.emplace(kPhongShader,
                   ShaderEntry{.shade = ShadePhong, .varyings = kPhongVaryings, .constants = 1});
}

void ShaderTable::Register(const std::string& name, ShaderEntry entry) {
  if (!entry.shade) Refuse(name, "has no function");
  if (entry.varyings < 0 || entry.varyings > ShaderCall::kMaxVaryings) {
    Refuse(name, "must take from 0 to " + std::to_string(ShaderCall::kMaxVaryings) + " varyings");
  }
  if (!entries_.emplace(name, std::move(entry)).second) Refuse(name, "is already registered");
}

void ShaderTable::Unregister(std::string_view name) {
  if (BuiltInShaders().Find(name) != nullptr) Refuse(name, "is built in");
  if (entries_.erase(std::string(name)) == 0) Refuse(name, "is not registered");
}

const ShaderEntry* ShaderTable::Find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

const ShaderEntry& ShaderTable::EntryFor(const ShaderCall& call) const {
  const ShaderEntry* entry = Find(call.name);
  if (entry == nullptr) Refuse(call.name, "is not registered");
  if (call.varyings != entry->varyings || call.constants.size() != entry->constants) {
    Refuse(call.name, "takes varyings: " + std::to_string(entry->varyings) +
                          ", constants: " + std::to_string(entry->constants));
  }
  return *entry;
}

const ShaderTable& BuiltInShaders() {
  static const ShaderTable kTable;
  return kTable;
}

std::optional<std::string> OracleOnlyShader(const Frame& frame, const ShaderTable& table) {
  for (const Command& command : frame.commands) {
    const ShaderCall* call = ShaderCallOf(command);
    if (call != nullptr && !RunsOnDevices(*call, table)) return call->name;
  }
  return std::nullopt;
}

Frame ForDevices(Frame frame, const ShaderTable& table) {
  for (Command& command : frame.commands) {
    const ShaderCall* call = ShaderCallOf(command);
    if (call != nullptr && RunsOnDevices(*call, table)) std::get<Draw>(command).shader.reset();
  }
  return frame;
}

}  // namespace gnomon
