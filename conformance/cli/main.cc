// The command line's grammar. No other file knows CLI11.
#include <CLI/CLI.hpp>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "conformance/cli/commands.h"
#include "conformance/report/text.h"
#include "reference/base/input_error.h"
#include "reference/raster/environment.h"

namespace gnomon {
namespace {

// What the chosen command will do once the whole line has been read.
using Action = std::function<ExitStatus()>;

// Adds a command, and returns it with the options that its function will get.
template <class Options>
std::pair<CLI::App*, Options*> AddCommand(CLI::App& parent, Action& action, const std::string& name,
                                          const std::string& description,
                                          ExitStatus (*function)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = parent.add_subcommand(name, description);
  command->callback([&action, options, function] { action = [=] { return function(*options); }; });
  return {command, options.get()};
}

// An unset variable in a script gives an empty word, which must not fall back on a default.
CLI::Option* AddText(CLI::App& command, const std::string& name, std::string& value,
                     const std::string& type, const std::string& description) {
  return command.add_option(name, value, description)
      ->type_name(type)
      ->default_str(value)
      ->check([](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
}

void AddDeviceOptions(CLI::App& command, DeviceChoice& choice, const std::string& by_default) {
  CLI::Option* driver = AddText(command, "--driver", choice.driver, "NAME",
                                "A name from `gnomon devices`; by default " + by_default);
  AddText(command, "--driver-command", choice.command, "COMMAND",
          "A shell command that starts a driver of your own")
      ->excludes(driver);
  AddText(command, "--dll-dir", choice.dll_folder, "DIR",
          "Test the Direct3D or OpenGL DLLs in this folder, such as DXVK's")
      ->needs(driver);
  AddText(command, "--expect-device", choice.expected, "REGEX",
          "Exit with 125 unless the renderer, version or library matches");
  command.add_option("--timeout", choice.timeout_seconds, "The driver's time for each frame")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check([](const std::string& text) {
        const double seconds = std::strtod(text.c_str(), nullptr);
        return seconds > 0 && seconds <= 1e6 ? "" : "must be above 0 and at most 1000000";
      });
}

void AddDevices(CLI::App& app, Action& action) {
  const auto [command, options] =
      AddCommand(app, action, "devices", "List what --driver accepts here", DevicesCommand);
  command->add_flag("--json", options->json, "Print JSON");
  command->footer("Example:\n  gnomon devices --json");
}

void AddList(CLI::App& app, Action& action) {
  const auto [command, globs] =
      AddCommand(app, action, "list", "List the stored cases", ListCommand);
  command->add_option("globs", *globs, "Only the cases that match")->type_name("GLOB");
  command->footer("Example:\n  gnomon list 'stencil.*'");
}

void AddFrame(CLI::App& app, Action& action) {
  const auto [command, name] = AddCommand(
      app, action, "frame", "Print a case's frame as JSON, to replay or edit", FrameCommand);
  AddText(*command, "case", *name, "CASE", "A stored case, or SCENE.json")->required();
  command->footer("Example:\n  gnomon frame depth.clamp.near > frame.json");
}

void AddRun(CLI::App& app, Action& action, const std::string& program) {
  const auto [command, options] =
      AddCommand(app, action, "run", "Judge a device and write a report", RunCommand);
  options->program = program;
  command->add_option("cases", options->cases, "Globs, SCENE.json or FRAME.json; by default all")
      ->type_name("CASE");
  AddDeviceOptions(*command, options->device, "the best device here");
  AddText(*command, "--out", options->out, "DIR", "For results.json, junit.xml and index.html");
  AddText(*command, "--goldens", options->goldens, "DIR", "The oracle's stored results");
  CLI::Option* baseline = AddText(*command, "--baseline", options->baseline, "FILE",
                                  "Fail only on changes from these verdicts");
  CLI::Option* inject = AddText(*command, "--inject", options->inject, "FAULT",
                                "Put a fault from `gnomon faults` in front of the device");
  command->add_flag("--update-baseline", options->update_baseline, "Record this run's verdicts")
      ->needs(baseline)
      ->excludes(inject);
  command
      ->add_option("--jobs", options->jobs,
                   "Driver processes; by default several for a software device")
      ->type_name("N")
      ->check(CLI::Range(1, 1024));
  command->add_flag("--no-diagnosis", options->no_diagnosis,
                    "Do not look for the cause of failures");
  command->footer(R"(Examples:
  gnomon run
  gnomon run 'stencil.*' --driver osmesa:softpipe
  gnomon run --driver vulkan --expect-device RADV
  gnomon run --driver d3d9 --dll-dir dxvk/x64
  gnomon run room.json --out room-report
  gnomon run --inject F6
  gnomon run --baseline known.txt --update-baseline)");
}

void AddFaults(CLI::App& app, Action& action) {
  const auto [command, options] = AddCommand(
      app, action, "faults", "List the faults that can be injected and diagnosed", FaultsCommand);
  command->add_flag("--generated", options->generated, "Also those that are made by rule");
  command->footer("Example:\n  gnomon faults --generated | grep depth.compare");
}

void AddSelfcheck(CLI::App& app, Action& action) {
  const auto [command, options] = AddCommand(
      app, action, "selfcheck", "Prove that the cases catch every fault", SelfcheckCommand);
  CLI::Option* faults =
      command
          ->add_option("faults", options->faults, "Only these, with every case that catches each")
          ->type_name("FAULT");
  command->add_option("--cases", options->globs, "Only the cases that match")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  CLI::Option* sample =
      command->add_option("--sample", options->sample, "Try only so many of the generated faults")
          ->type_name("COUNT")
          ->check(CLI::NonNegativeNumber)
          ->excludes(faults);
  command->add_option("--seed", options->seed, "Chooses the sample")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber)
      ->needs(sample);
  command->footer("Examples:\n  gnomon selfcheck --sample 1000\n  gnomon selfcheck F9 late:cull");
}

void AddRender(CLI::App& app, Action& action) {
  const auto [command, options] =
      AddCommand(app, action, "render", "Draw a scene, or a sequence of its frames", RenderCommand);
  AddText(*command, "scene", options->scene, "FILE", "SCENE.json or FRAME.json")->required();
  AddDeviceOptions(*command, options->device, "the oracle");
  AddText(*command, "--out", options->out, "DIR", "For color.png and stencil-N.png");
  command->add_option("--time", options->time, "The moment to draw; by default the scene's own")
      ->type_name("SECONDS");
  CLI::Option* frames =
      command
          ->add_option("--frames", options->frames, "Write frame-00000.png and so on, from --time")
          ->type_name("N");
  command->add_option("--fps", options->fps, "Frames for each second")
      ->type_name("F")
      ->capture_default_str()
      ->needs(frames);
  AddText(*command, "--format", options->format, "png|ppm", "Of the frames")->needs(frames);
  AddText(*command, "--pick", options->pick, "X,Y", "Name the object at this pixel; write nothing")
      ->excludes(frames)
      ->excludes("--out");
  for (const char* name : {"--time", "--frames", "--fps"}) {
    command->get_option(name)->check(
        [](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
  }
  command->footer(R"(Examples:
  gnomon render room.json --driver osmesa --out pictures
  gnomon render room.json --pick 120,80
  gnomon render room.json --frames 100 --fps 25 --out film
  ffmpeg -framerate 25 -i film/frame-%05d.png film.mp4)");
}

void AddGoldens(CLI::App& app, Action& action) {
  CLI::App* goldens = app.add_subcommand("goldens", "Check or update the oracle's stored results");
  goldens->footer("Examples:\n  gnomon goldens check\n  gnomon goldens update 'world.*'");
  for (const auto& [command, options] :
       {AddCommand(*goldens, action, "check", "Compare them with the oracle", GoldensCheckCommand),
        AddCommand(*goldens, action, "update", "Rewrite those that differ",
                   GoldensUpdateCommand)}) {
    command->add_option("globs", options->globs, "Only the cases that match")->type_name("GLOB");
    AddText(*command, "--goldens", options->goldens, "DIR", "Their folder");
  }
}

void AddMesh(CLI::App& app, Action& action) {
  const auto [command, options] = AddCommand(
      app, action, "mesh", "Count a mesh's triangles and edges, after welding", MeshCommand);
  AddText(*command, "file", options->file, "FILE",
          "OBJ, PLY, STL, glTF, .n3d, .coor or .poly, NeHe's .txt and more")
      ->required();
  command->add_flag("--json", options->json, "Print JSON");
  AddText(*command, "--out", options->out, "FILE.n3d", "Also write the mesh with winged edges");
  command->footer("Examples:\n  gnomon mesh cow.ply --json\n  gnomon mesh cow.ply --out cow.n3d");
}

ExitStatus Dispatch(int argc, char** argv) {
  CLI::App app("gnomon: does this device draw stencil shadows correctly?", "gnomon");
  app.set_version_flag("--version", "gnomon " GNOMON_VERSION);
  app.require_subcommand(0, 1);
  Action action;
  AddDevices(app, action);
  AddList(app, action);
  AddFrame(app, action);
  AddRun(app, action, argv[0]);
  AddFaults(app, action);
  AddSelfcheck(app, action);
  AddRender(app, action);
  AddGoldens(app, action);
  AddMesh(app, action);
  app.footer(R"(Examples:
  gnomon run                                Judge the best device here
  gnomon run 'stencil.*' --driver osmesa    Judge one device on some cases
  gnomon render room.json                   Draw a scene with the oracle
  gnomon run --help                         Show a command's options

Exit status: 0 nothing failed; 1 something did; 2 bad usage, bad input or an error of the suite;
125 nothing could be judged.)");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (action) return action();
  std::cerr << app.help();
  return ExitStatus::kBadInput;
}

ExitStatus Main(int argc, char** argv) {
  try {
    ApplyRasterEnvironment();
    const ExitStatus status = Dispatch(argc, argv);
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return status;
  } catch (const DeviceUnavailable& error) {
    std::cerr << "gnomon: no device: " << PrintableLine(error.what()) << '\n';
    return ExitStatus::kNothingJudged;
  } catch (const std::exception& error) {
    std::cerr << "gnomon: " << PrintableLine(error.what()) << '\n';
    return ExitStatus::kBadInput;
  }
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return static_cast<int>(gnomon::Main(argc, argv)); }
