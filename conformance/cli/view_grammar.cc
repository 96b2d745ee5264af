#include "conformance/cli/grammar.h"

namespace gnomon {

void AddView(CLI::App&, Action&) {}

}  // namespace gnomon
