#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "conformance/run/result.h"
#include "conformance/run/runner.h"
#include "conformance/tools/masks/mask_file.h"
#include "reference/scene/scene.h"

namespace gnomon {

// Which folder holds the masks of which scene.
struct MaskedScene {
  std::string name{};  // Its path, as a case's name.
  std::filesystem::path masks{};
};

// Each argument is a scene file or a folder of them. FOLDER/a/b.json has its masks in `masks`/a/b,
// and the file b.json in `masks`/b, or in `masks` itself if it is the only argument. Throws
// InputError.
std::vector<MaskedScene> PairWithMasks(const std::vector<std::string>& arguments,
                                       const std::filesystem::path& masks);

struct LoadedScene {
  Scene scene{};  // At its own moment, with all lights in the world.
  std::vector<Mask> masks{};
};

// Throws InputError.
LoadedScene Load(const MaskedScene& each);

// What the user states of an engine's masks.
struct MaskConvention {
  Polarity polarity{};
  bool bottom_up = false;
  int subpixel_bits = 4;
  // With y along the files' rows, from their first. With none, the standard ones.
  std::vector<SamplePosition> sample_positions{};
};

struct MaskVerdict {
  CaseResult result{};  // Without a name. Its diagnosis says what would make the masks pass, or
                        // whose shadow is wrong.
  // Its frame is the survey, and its captures hold 1 for shadow and 0 for lit. It has no findings
  // if all is right.
  Evidence evidence{};
  // If failing masks would pass once they or their scene are described otherwise, how to read them.
  std::optional<MaskConvention> passing{};
};

// Whether an engine's masks can be held to the scene; if not, none are needed.
bool NeedsMasks(const Scene& scene);

// Those that the convention gives the scene's samples; none for one sample. Throws InputError,
// which names no file, if it has another count.
std::vector<SamplePosition> PositionsFor(const Scene& scene, const MaskConvention& convention);

// The scene is a result of SceneAt, and the masks are as ReadMasks gives them. Throws InputError,
// which names no file.
MaskVerdict JudgeMasks(const Scene& scene, std::vector<Mask> masks,
                       const MaskConvention& convention);

}  // namespace gnomon
