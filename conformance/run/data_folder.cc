#include "conformance/run/data_folder.h"

#include "conformance/os/system.h"

namespace gnomon {

std::filesystem::path DataPath(const std::filesystem::path& relative) {
  return weakly_canonical(ProgramFolder() / "data" / relative);
}

std::filesystem::path StoredGoldensFolder() { return DataPath("goldens"); }

std::filesystem::path StoredBaselinesFolder() { return DataPath("baselines"); }

std::filesystem::path StoredScenesFolder() { return DataPath("conformance/scenes"); }

std::vector<Case> StoredCases() { return Catalogue(StoredScenesFolder()); }

}  // namespace gnomon
