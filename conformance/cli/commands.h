// One function for each command. Each prints its results, and throws InputError for bad input and
// DeviceUnavailable if it has no device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cli/data_folder.h"
#include "conformance/cli/open_device.h"

namespace gnomon {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,
  kFailure = 1,
  kBadInput = 2,         // Bad usage, bad input, or an error of the suite.
  kNothingJudged = 125,  // `git bisect run` takes it as "skip".
};

struct DevicesOptions {
  bool json = false;
};
ExitStatus DevicesCommand(const DevicesOptions& options);

ExitStatus ListCommand(const std::vector<std::string>& globs);

ExitStatus FrameCommand(const std::string& name);

struct FaultsOptions {
  bool generated = false;
};
ExitStatus FaultsCommand(const FaultsOptions& options);

struct SelfcheckOptions {
  std::vector<std::string> faults{};
  std::vector<std::string> globs{};
  std::optional<std::size_t> sample{};
  std::uint64_t seed = 1;
};
ExitStatus SelfcheckCommand(const SelfcheckOptions& options);

struct RenderOptions {
  std::string scene{};
  DeviceChoice device{};
  std::string out = "gnomon-render";
  std::optional<double> time{};  // In place of the scene's own; a sequence starts there.
  std::optional<int> frames{};
  double fps = 25;
  std::string format = "png";
  std::string pick{};  // X,Y
};
ExitStatus RenderCommand(const RenderOptions& options);

struct MeshOptions {
  std::string file{};
  std::string out{};
  bool json = false;
};
ExitStatus MeshCommand(const MeshOptions& options);

}  // namespace gnomon
