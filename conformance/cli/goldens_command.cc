#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "conformance/cli/goldens_command.h"
#include "conformance/goldens/golden_folder.h"
#include "conformance/goldens/png.h"
#include "conformance/report/before_and_after.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/text.h"
#include "conformance/run/runner.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// What the function gives for each case's name and frame, in the cases' order.
template <class Function>
auto ForEachFrame(const std::vector<Case>& cases, const Function& function) {
  std::vector<decltype(function(std::string{}, Frame{}))> results(cases.size());
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t i) {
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

Work WorkOnScenes(const std::string& scenes, const GoldensOptions& options, bool update) {
  if (options.cases.size() > 1) {
    throw InputError(scenes + ": a folder of scenes is given alone, with no other folder or glob");
  }
  const fs::path from_ours = fs::relative(fs::absolute(options.goldens), StoredGoldensFolder());
  if (!from_ours.empty() && *from_ours.begin() != "..") {
    throw InputError(scenes + ": your scenes need --goldens DIR, a folder of your own");
  }
  Work work{GoldenFolder(options.goldens), Select({}, {scenes}).stored};
  work.folder.UseForScenes(scenes, update);
  const std::string below = work.folder.ListedName(scenes + "/");
  work.stale = StaleNames(work, below == "." ? "" : below);
  return work;
}

Work ChooseWork(const GoldensOptions& options, bool update) {
  std::vector<Case> catalogue = StoredCases();
  for (const std::string& argument : options.cases) {
    if (NamesFolder(argument, catalogue)) return WorkOnScenes(argument, options, update);
    if (argument.find('/') != std::string::npos || argument.ends_with(".json")) {
      throw InputError(argument + ": is not a folder; goldens are kept for a folder of scenes");
    }
  }
  Work work{GoldenFolder(options.goldens), MatchCases(std::move(catalogue), options.cases)};
  work.folder.UseForStoredCases();
  // Globs choose among cases, so they choose no golden whose case is gone.
  if (options.cases.empty()) work.stale = StaleNames(work, "");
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

}  // namespace

ExitStatus GoldensCheckCommand(const GoldensOptions& options) {
  const Work work = ChooseWork(options, /*update=*/false);
  const std::vector<Case>& cases = work.cases;
  const auto found = ForEachFrame(cases, [&](const std::string& name, const Frame& frame) {
    return work.folder.Check(name, frame);
  });

  std::vector<std::string> problems;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (found[i]) problems.push_back(fmt::format("{}: {}", cases[i].name, *found[i]));
  }
  const std::size_t matching = cases.size() - problems.size();
  for (const std::string& name : work.stale) {
    problems.push_back(name + ": stale golden: no case has this name");
  }
  for (const std::string& problem : problems) std::cout << PrintableLine(problem) << '\n';
  std::cout << fmt::format("{} of {} cases match their goldens in {}\n", matching, cases.size(),
                           options.goldens);
  return problems.empty() ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

ExitStatus GoldensUpdateCommand(const GoldensOptions& options) {
  Work work = ChooseWork(options, /*update=*/true);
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
  std::map<std::string, std::string> shown = ShowChanges(changes, options.out);
  work.folder.Apply(changes);
  for (const GoldenChange& each : changes) {
    std::cout << PrintableLine(each.name) << ": " << each.summary << '\n' << shown[each.name];
  }
  std::cout << fmt::format("{} updated and {} unchanged in {}\n", changes.size(), unchanged,
                           options.goldens);
  return ExitStatus::kSuccess;
}

}  // namespace gnomon
