// NAME_command.cc holds all of one command: its options, its help and its work. `program` is
// gnomon as the user called it, for the commands that repeat a case.
#pragma once

#include <string>

#include "conformance/tools/cli/grammar.h"
#include "conformance/tools/deqp/case_list.h"

namespace gnomon {

Subcommand DevicesCommand();
Subcommand ExplainCommand();
Subcommand FaultsCommand();
Subcommand FrameCommand();
Subcommand FuzzCommand(const std::string& program);
Subcommand GoldensCommand(const std::string& program);
Subcommand JudgeCommand(const std::string& program);
Subcommand ListCommand();
Subcommand MeshCommand();
Subcommand RecordCommand(const std::string& program);
Subcommand ReduceCommand();
Subcommand RenderCommand();
Subcommand ReportCommand(const std::string& program);
Subcommand RunCommand(const std::string& program);
Subcommand SelfcheckCommand();
Subcommand ViewCommand();

// The whole program as a dEQP binary. Its options are for the words that are not dEQP's.
Subcommand DeqpCommand(const std::string& program, const DeqpArguments& arguments);

}  // namespace gnomon
