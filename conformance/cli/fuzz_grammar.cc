#include <cstdint>
#include <cstdlib>

#include "conformance/cli/fuzz_command.h"
#include "conformance/cli/grammar.h"

namespace gnomon {

void AddFuzz(CLI::App& app, Action& action, const std::string& program) {
  const auto [command, options] =
      AddCommand(app, action, "fuzz", "Judge a device on random frames", FuzzCommand);
  options->run.program = program;
  const auto add_number = [fuzz = command](const char* name, auto& value, std::int64_t least,
                                           std::int64_t greatest, const char* description) {
    return fuzz->add_option(name, value, description)
        ->type_name("N")
        ->transform([](std::string text) {  // CLI11 would read 010 as octal.
          while (text.size() > 1 && text[0] == '0') text.erase(0, 1);
          return text;
        })
        ->check(CLI::Range(least, greatest).description(""));
  };
  add_number("--seed", options->seed, 0, UINT32_MAX, "Gives the same frames on every device")
      ->capture_default_str();
  add_number("--first", options->first, 0, kFuzzFrames - 1, "The number of the first frame")
      ->capture_default_str();
  add_number("--count", options->count, 1, kFuzzFrames,
             "How many frames; 1000 unless --seconds is given");
  command->add_option("--seconds", options->seconds, "Start no frame after this time")
      ->type_name("N")
      ->check([](const std::string& text) {
        const double seconds = std::strtod(text.c_str(), nullptr);
        return seconds > 0 && seconds <= 1e6 ? "" : "must be above 0 and at most 1000000";
      });
  AddRunOptions(*command, options->run);
  command->remove_option(command->get_option("--goldens"));  // Random frames have none.
  command->footer(R"(Examples:
  gnomon fuzz --driver vulkan --seed 7 --count 2000
  gnomon fuzz --driver gl --seconds 60 --fail-fast
  gnomon fuzz --driver vulkan --seed 7 --first 1234 --count 1)");
}

}  // namespace gnomon
