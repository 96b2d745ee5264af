#include <algorithm>
#include <exception>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "conformance/cli/deqp_command.h"
#include "conformance/cli/grammar.h"
#include "conformance/device/interruption.h"
#include "conformance/report/text.h"
#include "reference/base/input_error.h"
#include "reference/raster/environment.h"

namespace gnomon {
namespace {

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

ExitStatus PrintDataFolder() {
  std::cout << DataPath(".").string() << '\n';
  return ExitStatus::kSuccess;
}

ExitStatus Dispatch(int argc, char** argv) {
  CLI::App app("gnomon: does this device draw stencil shadows correctly?", "gnomon");
  app.set_version_flag("--version", "gnomon " GNOMON_VERSION);
  app.require_subcommand(0, 1);
  Action action;
  app.add_flag_callback(
      "--print-data-dir", [&] { action = PrintDataFolder; },
      "Print the folder of gnomon's own scenes, goldens, baselines and docs");
  AddDevices(app, action);
  AddList(app, action);
  AddFrame(app, action);
  AddRunCommands(app, action, argv[0]);
  AddTriageCommands(app, action, argv[0]);
  AddFuzz(app, action, argv[0]);
  AddFaults(app, action);
  AddSelfcheck(app, action);
  AddRender(app, action);
  AddView(app, action);
  AddOwnSceneCommands(app, action, argv[0]);
  AddMesh(app, action);
  app.footer(R"(Examples:
  gnomon run                                Judge the best device here
  gnomon run 'stencil.*' --driver osmesa    Judge one device on some cases
  gnomon render room.json                   Draw a scene with the oracle
  gnomon explain CASE                       Find the first command that goes wrong
  gnomon reduce CASE                        Shrink a failure to a bug report
  gnomon --driver gl --deqp-case='depth.*'  Answer as a dEQP binary, for deqp-runner
  gnomon run --help                         Show a command's options

Exit status: 0 nothing failed; 1 something did; 2 bad usage, bad input or an error of the suite;
125 nothing could be judged; 130 or 143 interrupted.)");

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

ExitStatus AnswerAsDeqp(const std::vector<std::string>& words, const std::string& program) {
  const DeqpArguments arguments = ParseDeqpArguments(words);
  return DeqpCommand(arguments, ParseDeqpOptions(arguments, program));
}

ExitStatus StatusOfCommand(const std::function<ExitStatus()>& command) {
  try {
    ApplyRasterEnvironment();
    const ExitStatus status = command();
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return status;
  } catch (const Interrupted&) {
    std::cerr << "gnomon: interrupted\n";
    return ExitStatus::kBadInput;  // The signal takes its place on exit.
  } catch (const DeviceUnavailable& error) {
    std::cerr << "gnomon: no device: " << PrintableLine(error.what()) << '\n';
    return ExitStatus::kNothingJudged;
  } catch (const std::exception& error) {
    std::cerr << "gnomon: " << PrintableLine(error.what()) << '\n';
    return ExitStatus::kBadInput;
  }
}

ExitStatus Main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!AsksForDeqp(words)) return StatusOfCommand([&] { return Dispatch(argc, argv); });
  // deqp-runner takes any status but 0 and 1 for a crash of the last case.
  return std::min(StatusOfCommand([&] { return AnswerAsDeqp(words, argv[0]); }),
                  ExitStatus::kFailure);
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) { return static_cast<int>(gnomon::Main(argc, argv)); }
