#include "conformance/tools/report/output_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "conformance/run/goldens/hash.h"
#include "conformance/tools/report/ledger.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

namespace gnomon {

void WriteOutputFile(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path ledger_path = path.parent_path() / ".gnomon-files";
  const Ledger ledger = ReadLedger(ledger_path);
  if (!is_regular_file(path) || ReadFile(path) != bytes) {
    if (IsPresent(path) && !IsAsWritten(ledger, path.parent_path(), path.filename())) {
      throw InTheWay(path);
    }
    WriteFile(path, bytes);
  }
  const Ledger::value_type entry{path.filename(), HashBytes(bytes)};
  if (ledger.contains(entry)) return;
  // Appended, since `make -j` may write many files here at once.
  if (std::ofstream file(ledger_path, std::ios::app);
      !(file << LedgerText({entry}) << std::flush)) {
    throw InputError(fmt::format("{}: cannot write: {}", ledger_path.string(),
                                 std::generic_category().message(errno)));
  }
}

}  // namespace gnomon
