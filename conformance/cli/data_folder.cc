#include "conformance/cli/data_folder.h"

#include "conformance/device/known_drivers.h"

namespace gnomon {
namespace {

std::filesystem::path DataFolder() {
  const std::filesystem::path packed = ProgramFolder() / "data";
  return is_directory(packed / "goldens") ? packed : GNOMON_DATA_DIR;
}

}  // namespace

std::filesystem::path StoredGoldensFolder() { return DataFolder() / "goldens"; }

std::filesystem::path StoredBaselinesFolder() { return DataFolder() / "baselines"; }

std::vector<Case> StoredCases() { return Catalogue(DataFolder() / "conformance" / "scenes"); }

}  // namespace gnomon
