#include "conformance/cli/grammar.h"

namespace gnomon {

void AddTriageCommands(CLI::App&, Action&, const std::string&) {}

}  // namespace gnomon
