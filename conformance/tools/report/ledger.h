// A hidden file, .gnomon-COMMAND, with the hash and name of each file that gnomon wrote in its
// folder. Only those are ever replaced or removed. The functions throw InputError.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {

using Ledger = std::set<std::pair<std::string, std::string>>;  // Names and hashes.

// Empty if there is no such file.
Ledger ReadLedger(const std::filesystem::path& path);

std::string LedgerText(const Ledger& ledger);

// Whether the file is listed, is reached through no link, and is unchanged.
bool IsAsWritten(const Ledger& ledger, const std::filesystem::path& folder,
                 const std::filesystem::path& name);

InputError InTheWay(const std::filesystem::path& path);

}  // namespace gnomon
