#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {

class FarmTest : public ProgramTest {
 protected:
  // The arguments that run a frame for each order on scripted_driver.
  Words Scripted(const Words& orders, const Words& options = {}) const {
    Words arguments{"run", "--no-diagnosis", "--driver-command", scripted};
    for (const std::string& order : orders) arguments.push_back(FrameFile(order));
    arguments.insert(arguments.end(), options.begin(), options.end());
    return arguments;
  }

  nlohmann::json Results(const std::string& folder = "gnomon-out") const {
    return nlohmann::json::parse(Contents(folder + "/results.json"));
  }

  // The value of a key for each case.
  Words Column(const std::string& key, const std::string& folder = "gnomon-out") const {
    const nlohmann::json results = Results(folder);
    Words values;
    for (const nlohmann::json& each : results.at("cases")) values.push_back(each.at(key));
    return values;
  }

  // Runs the first shell script under that heading of docs/running.md, with gnomon on the path.
  int Recipe(const std::string& heading, const Words& arguments, const std::string& folder = ".") {
    const std::string page = ReadFile(GNOMON_SOURCE_DIR "/docs/running.md");
    const std::size_t start = page.find("```sh\n", page.find("# " + heading + "\n")) + 6;
    const auto script =
        scratch.Write("recipe.sh", page.substr(start, page.find("```", start) - start));
    return Shell("cd " + folder + " && HOME=" + ShellCommand({scratch.path()}) +
                 " PATH=" + ShellCommand({GNOMON_BINARY_DIR}) + ":$PATH sh " +
                 ShellCommand({script}) + " " + ShellCommand(arguments));
  }

  // Sends the signal once the run has printed a failure. Returns the status that a shell sees.
  int Interrupt(const std::string& signal, Words arguments) {
    arguments.insert(arguments.begin(), program);
    return Shell(
        "{ : >log; env --default-signal " + ShellCommand(arguments) +
        " >log & until grep -q '^fail ' log || ! kill -0 $!; do sleep 0.05; done; kill -s " +
        signal + " $!; wait $!; }");
  }
};

}  // namespace gnomon
