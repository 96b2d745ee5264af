#include "conformance/cli/grammar.h"

namespace gnomon {

void AddFuzz(CLI::App&, Action&, const std::string&) {}

}  // namespace gnomon
