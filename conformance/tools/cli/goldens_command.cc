#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/run/data_folder.h"
#include "conformance/run/goldens/golden_folder.h"
#include "conformance/run/goldens/png.h"
#include "conformance/run/output/output.h"
#include "conformance/run/runner.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/base/paths.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

struct GoldensArguments {
  std::vector<std::string> cases{};  // Globs, or a folder of scenes.
  std::string goldens = StoredGoldensFolder().string();
  std::string out = "gnomon-changes";  // For pictures of what moved.
  std::string program{};
};

// What the function gives for each case's name and frame, in the cases' order.
template <class Function>
auto ForEachFrame(const std::vector<Case>& cases, const Function& function) {
  std::vector<decltype(function(std::string{}, Frame{}))> results(cases.size());
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t i) {
    ThrowIfInterrupted();
    try {
      results[i] = function(cases[i].name, BuildFrame(cases[i]));
    } catch (const InputError& error) {
      if (std::string_view(error.what()).starts_with(cases[i].name + ": ")) throw;
      throw InputError(fmt::format("{}: {}", cases[i].name, error.what()));
    }
  });
  return results;
}

struct Work {
  GoldenFolder folder;
  std::vector<Case> cases{};
  std::vector<std::string> stale{};  // The goldens whose case is gone.
};

// Those that start with the prefix.
std::vector<std::string> StaleNames(const Work& work, const std::string& prefix) {
  std::set<std::string> current;
  for (const Case& each : work.cases) current.insert(work.folder.ListedName(each.name));
  std::vector<std::string> names = work.folder.Names();
  std::erase_if(names, [&](const std::string& name) {
    return !name.starts_with(prefix) || current.contains(name);
  });
  return names;
}

Work WorkOnScenes(const std::string& scenes, const GoldensArguments& arguments, bool update) {
  if (arguments.cases.size() > 1) {
    throw InputError(scenes + ": a folder of scenes is given alone, with no other folder or glob");
  }
  const fs::path from_ours = Resolved(arguments.goldens).lexically_relative(StoredGoldensFolder());
  if (!from_ours.empty() && *from_ours.begin() != "..") {
    throw InputError(scenes + ": your scenes need --goldens DIR, a folder of your own");
  }
  Work work{GoldenFolder(arguments.goldens), Select({}, {scenes})};
  work.folder.UseForScenes(scenes, update);
  const std::string below = work.folder.ListedName(WithSlashes(scenes) + "/");
  work.stale = StaleNames(work, below == "." ? "" : below);
  return work;
}

Work ChooseWork(const GoldensArguments& arguments, bool update) {
  std::vector<Case> catalogue = StoredCases();
  for (const std::string& argument : arguments.cases) {
    if (NamesFolder(argument, catalogue)) return WorkOnScenes(argument, arguments, update);
    if (WithSlashes(argument).find('/') != std::string::npos || argument.ends_with(".json")) {
      throw InputError(argument + ": is not a folder; goldens are kept for a folder of scenes");
    }
  }
  Work work{GoldenFolder(arguments.goldens), MatchCases(std::move(catalogue), arguments.cases)};
  work.folder.UseForStoredCases();
  // Globs choose among cases, so they choose no golden whose case is gone.
  if (arguments.cases.empty()) work.stale = StaleNames(work, "");
  return work;
}

std::string PictureName(const GoldenChange& change, const ReplacedImage& image) {
  return fmt::format("{}.{}.png", Slug(change.name), image.plane);
}

// Returns a line on each image, by its case.
std::map<std::string, std::string> ShowChanges(const std::vector<GoldenChange>& changes,
                                               const fs::path& out) {
  std::vector<std::string> claims;
  for (const GoldenChange& change : changes) {
    for (const ReplacedImage& image : change.replaced) claims.push_back(PictureName(change, image));
  }
  std::map<std::string, std::string> lines;
  if (claims.empty()) return lines;
  OutputFolder folder(out, "goldens", claims);
  for (const GoldenChange& change : changes) {
    for (const ReplacedImage& image : change.replaced) {
      const BeforeAndAfter shown = Contrast(image);
      folder.Write(PictureName(change, image), EncodePng(shown.picture));
      lines[change.name] += fmt::format("  {}: {}; before, after and difference: {}\n", image.plane,
                                        shown.summary, (out / PictureName(change, image)).string());
    }
  }
  folder.Commit();
  return lines;
}

void RequireOutApart(const GoldensArguments& arguments) {
  if (std::error_code absent; fs::equivalent(arguments.out, arguments.goldens, absent)) {
    throw InputError(arguments.out + ": is the folder of goldens; give another --out");
  }
}

// As ShowChanges. The answer of a check does not depend on its pictures, as in a read-only tree.
std::map<std::string, std::string> ShowWhatMoved(const Work& work, const std::vector<Case>& cases,
                                                 const fs::path& out) {
  try {
    const auto plans = ForEachFrame(cases, [&](const std::string& name, const Frame& frame) {
      return work.folder.Plan(name, frame);
    });
    std::vector<GoldenChange> changes;
    for (const std::optional<GoldenChange>& plan : plans) {
      if (plan) changes.push_back(*plan);
    }
    DeferInterruptions();
    return ShowChanges(changes, out);
  } catch (const InputError& error) {
    std::cerr << "gnomon: warning: no pictures: " << PrintableLine(error.what()) << '\n';
    return {};
  }
}

std::string UpdateCommand(const GoldensArguments& arguments) {
  std::vector<std::string> words{arguments.program, "goldens", "update"};
  words.insert(words.end(), arguments.cases.begin(), arguments.cases.end());
  if (arguments.goldens != StoredGoldensFolder()) {
    words.insert(words.end(), {"--goldens", arguments.goldens});
  }
  return ShellCommand(words);
}

ExitStatus Check(const GoldensArguments& arguments) {
  RequireOutApart(arguments);
  const Work work = ChooseWork(arguments, /*update=*/false);
  const std::vector<Case>& cases = work.cases;
  const auto found = ForEachFrame(cases, [&](const std::string& name, const Frame& frame) {
    return work.folder.Check(name, frame);
  });

  std::vector<Case> differing;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (found[i]) differing.push_back(cases[i]);
  }
  std::map<std::string, std::string> shown = ShowWhatMoved(work, differing, arguments.out);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!found[i]) continue;
    std::cout << PrintableLine(cases[i].name + ": " + *found[i]) << '\n'
              << shown[work.folder.ListedName(cases[i].name)];
  }
  for (const std::string& name : work.stale) {
    std::cout << PrintableLine(name) << ": stale golden: no case has this name\n";
  }
  std::cout << fmt::format("{} of {} cases match their goldens in {}\n",
                           cases.size() - differing.size(), cases.size(), arguments.goldens);
  if (differing.empty() && work.stale.empty()) return ExitStatus::kSuccess;
  std::cout << "If the change is intended: " << PrintableLine(UpdateCommand(arguments)) << '\n';
  return ExitStatus::kFailure;
}

ExitStatus Update(const GoldensArguments& arguments) {
  DeferInterruptions();
  // Its lock comes before the manifest is read, or two updates would lose each other's entries.
  const StagingFolder staging(arguments.goldens, "goldens");
  RequireOutApart(arguments);
  Work work = ChooseWork(arguments, /*update=*/true);
  const std::vector<Case>& cases = work.cases;
  auto plans = ForEachFrame(cases, [&](const std::string& name, const Frame& frame) {
    return work.folder.Plan(name, frame);
  });

  std::vector<GoldenChange> changes;
  for (std::optional<GoldenChange>& plan : plans) {
    if (plan) changes.push_back(std::move(*plan));
  }
  const std::size_t unchanged = cases.size() - changes.size();
  for (const std::string& name : work.stale) {
    changes.push_back({.name = name, .summary = "removed"});
  }
  std::map<std::string, std::string> shown = ShowChanges(changes, arguments.out);
  work.folder.Apply(changes, staging);
  for (const GoldenChange& each : changes) {
    std::cout << PrintableLine(each.name) << ": " << each.summary << '\n' << shown[each.name];
  }
  std::cout << fmt::format("{} updated and {} unchanged in {}\n", changes.size(), unchanged,
                           arguments.goldens);
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand GoldensCommand(const std::string& program) {
  const auto given = std::make_shared<GoldensArguments>();
  given->program = program;
  const Options shared{ListOption("cases", given->cases, "GLOB|FOLDER",
                                  "Globs of stored cases, or a folder of your scenes")
                           .Offering(StoredCaseNames),
                       TextOption("--goldens", given->goldens, "DIR", "Their folder"),
                       TextOption("--out", given->out, "DIR", "For pictures of before and after")};
  const Subcommand check{.name = "check",
                         .summary = "Compare them with the oracle",
                         .options = shared,
                         .examples = {"gnomon goldens check",
                                      "gnomon goldens check tests/scenes --goldens tests/goldens"},
                         .action = [given] { return Check(*given); }};
  const Subcommand update{
      .name = "update",
      .summary = "Rewrite those that differ",
      .options = shared,
      .examples = {"gnomon goldens update 'world.*'",
                   "gnomon goldens update tests/scenes --goldens tests/goldens"},
      .action = [given] { return Update(*given); }};
  return {.name = "goldens",
          .summary = "Check or update the oracle's stored results",
          .examples = {check.examples.front(), update.examples.front()},
          .commands = {check, update}};
}

}  // namespace gnomon
