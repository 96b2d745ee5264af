#include "conformance/run/data_folder.h"

#include "conformance/os/system.h"
#include "reference/base/paths.h"

namespace gnomon {

std::filesystem::path DataPath(const std::filesystem::path& relative) {
  return Resolved(ProgramFolder() / "data" / relative);
}

std::filesystem::path StoredGoldensFolder() { return DataPath("goldens"); }

std::filesystem::path StoredBaselinesFolder() { return DataPath("baselines"); }

std::filesystem::path StoredScenesFolder() { return DataPath("conformance/scenes"); }

std::vector<Case> StoredCases() { return Catalogue(StoredScenesFolder()); }

}  // namespace gnomon
