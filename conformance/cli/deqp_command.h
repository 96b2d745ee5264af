#pragma once

#include "conformance/cli/run_command.h"
#include "conformance/deqp/arguments.h"

namespace gnomon {

// Of `options` it takes the program, the device, the goldens and the injected fault.
ExitStatus DeqpCommand(const DeqpArguments& arguments, const RunOptions& options);

// Reads those options from the words that are not dEQP's. Throws InputError.
RunOptions ParseDeqpOptions(const DeqpArguments& arguments, const std::string& program);

}  // namespace gnomon
