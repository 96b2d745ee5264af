#include "conformance/cli/data_folder.h"

namespace gnomon {
namespace {

std::filesystem::path DataFolder() { return GNOMON_DATA_DIR; }

}  // namespace

std::filesystem::path StoredGoldensFolder() { return DataFolder() / "goldens"; }

std::vector<Case> StoredCases() { return Catalogue(DataFolder() / "conformance" / "scenes"); }

}  // namespace gnomon
