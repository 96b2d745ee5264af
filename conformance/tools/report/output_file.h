#pragma once

#include <filesystem>
#include <string_view>

namespace gnomon {

// Writes one file in one step, and lists it in the ledger .gnomon-files beside it. Throws
// InputError rather than replace other contents that are not as gnomon wrote them.
void WriteOutputFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gnomon
