#include "conformance/tools/report/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

using Parts = std::vector<const SavedRun*>;

bool IsShard(const SavedRun* run) { return run->report.scope.shard.count > 1; }

// The machines of a farm may keep one library at several paths. Between whole runs, the path and
// the variables are what tells two builds or set-ups of a driver apart.
bool OfOneDevice(const SavedRun& a, const SavedRun& b) {
  DeviceInfo device = a.report.device;
  device.profile.subtexel_bits = b.report.device.profile.subtexel_bits;  // A file may lack them.
  const bool shards = IsShard(&a) || IsShard(&b);
  if (shards) device.library = b.report.device.library;
  return device == b.report.device && (shards || a.report.environment == b.report.environment) &&
         a.report.driver == b.report.driver && a.report.injected == b.report.injected;
}

std::string Role(const SavedRun& run) {
  const Shard shard = run.report.scope.shard;
  return IsShard(&run) ? fmt::format("shard {}/{}", shard.number, shard.count) : "a whole run";
}

[[noreturn]] void RefuseMissing(const SavedRun& first, const std::vector<std::size_t>& missing,
                                std::span<const SavedRun> all) {
  constexpr std::size_t kMostNamed = 10;
  const std::size_t count = first.report.scope.shard.count;
  std::vector<std::string> names;
  for (const std::size_t number : std::span(missing).first(std::min(missing.size(), kMostNamed))) {
    names.push_back(fmt::format("{}/{}", number, count));
  }
  if (missing.size() > kMostNamed)
    names.push_back(fmt::format("{} more", missing.size() - kMostNamed));
  std::string message = fmt::format("missing shard{} {} of {}", missing.size() == 1 ? "" : "s",
                                    fmt::join(names, ", "), DeviceLine(first.report));
  const auto stranger = std::ranges::find_if(all, [&](const SavedRun& run) {
    const Shard shard = run.report.scope.shard;
    return shard.count == count && std::ranges::binary_search(missing, shard.number);
  });
  if (stranger != all.end()) {
    message += fmt::format("; {} is {} of another device, {}", stranger->path, Role(*stranger),
                           DeviceLine(stranger->report));
  }
  throw InputError(message);
}

void RequireAllShards(const Parts& parts, std::span<const SavedRun> all) {
  const SavedRun& first = *parts.front();
  const Scope& scope = first.report.scope;
  std::map<std::size_t, const SavedRun*> shards;
  for (const SavedRun* part : parts) {
    const Scope& own = part->report.scope;
    if (own.shard.count != scope.shard.count) {
      throw InputError(fmt::format("{} is {}, and {} is {} of the same device", part->path,
                                   Role(*part), first.path, Role(first)));
    }
    if (own.selection != scope.selection) {
      throw InputError(
          fmt::format("{} and {} are shards of different runs: their cases, their gnomon or their "
                      "use of --baseline differ",
                      first.path, part->path));
    }
    if (const auto [other, added] = shards.emplace(own.shard.number, part); !added) {
      throw InputError(fmt::format("{} is given twice: {} and {}", Role(*part), other->second->path,
                                   part->path));
    }
  }
  std::vector<std::size_t> missing;
  for (std::size_t number = 1; number <= scope.shard.count; ++number) {
    if (!shards.contains(number)) missing.push_back(number);
  }
  if (!missing.empty()) RefuseMissing(first, missing, all);
}

void RequireDistinctCases(const Parts& parts) {
  std::map<std::string_view, const SavedRun*> owners;
  for (const SavedRun* part : parts) {
    for (const CaseResult& result : part->report.cases) {
      if (const auto [owner, added] = owners.emplace(result.name, part); !added) {
        throw InputError(
            fmt::format("{} and {} both hold {} of one device; `gnomon report diff` compares them",
                        owner->second->path, part->path, result.name));
      }
    }
  }
}

// Two parts have found one bug if they say the same of it.
void AddBug(const Bug& bug, std::vector<Bug>& bugs) {
  const auto same = std::ranges::find(bugs, ClaimText(bug), ClaimText);
  if (same == bugs.end()) {
    bugs.push_back(bug);
  } else {
    same->cases.insert(same->cases.end(), bug.cases.begin(), bug.cases.end());
    for (const std::string& way : bug.other_ways) {
      if (std::ranges::count(same->other_ways, way) == 0) same->other_ways.push_back(way);
    }
  }
  SortByFailures(bugs);
}

void AddBugsOf(const RunReport& part, std::vector<Bug>& bugs) {
  for (Bug bug : part.bugs) {
    // Its own command names a file in the part's folder, which may not be kept.
    const auto first = std::ranges::find(part.cases, bug.cases.front(), &CaseResult::name);
    if (first != part.cases.end()) bug.command = first->reduce_command;
    AddBug(bug, bugs);
  }
}

RunReport Join(const Parts& parts) {
  if (parts.size() == 1) return parts.front()->report;
  const bool sharded = IsShard(parts.front());
  RunReport joined = parts.front()->report;
  joined.cases.clear();
  joined.bugs.clear();
  joined.diagnosis.clear();
  joined.seconds = 0;
  for (const SavedRun* part : parts) {
    const RunReport& report = part->report;
    for (const CaseResult& result : report.cases) {
      CaseResult& copy = joined.cases.emplace_back(result);
      if (!sharded) copy.index = joined.cases.size() - 1;
    }
    AddBugsOf(report, joined.bugs);
    // Each part was diagnosed alone, and its sentences count only its own failures.
    for (const std::string& sentence : report.diagnosis) {
      joined.diagnosis.push_back(
          fmt::format("In {}: {}", sharded ? Role(*part) : part->path, sentence));
    }
    for (const std::string& loss : report.losses) {
      if (std::ranges::count(joined.losses, loss) == 0) joined.losses.push_back(loss);
    }
    joined.seconds += report.seconds;
    joined.known_device = joined.known_device || report.known_device;
    joined.scope.repeat = std::min(joined.scope.repeat, report.scope.repeat);
    if (joined.scope.shuffle != report.scope.shuffle) joined.scope.shuffle.reset();
  }
  std::ranges::stable_sort(joined.cases, {}, &CaseResult::index);
  if (!sharded) joined.scope.selection.clear();
  joined.scope.shard = {};
  joined.scope.planned = joined.cases.size();
  return joined;
}

// A report may come from anywhere, and a link in it must not draw other files into this one.
bool CopyPictures(const fs::path& from, const CaseResult& result, OutputFolder& folder) {
  const std::string name = PictureFolder(result.name);
  const fs::path source = (from / name).parent_path();
  std::error_code absent;
  if (!fs::is_directory(source, absent) || fs::is_symlink(source) ||
      fs::is_symlink(source.parent_path())) {
    return false;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
    const std::string file = entry.path().filename().string();
    if (!fs::is_regular_file(entry.symlink_status()) || file != PrintableLine(file)) continue;
    folder.Write(name + file, ReadFile(entry.path()));
  }
  return true;
}

std::size_t WriteDevice(const MergedRun& device, OutputFolder& folder) {
  std::size_t without_pictures = 0;
  for (const SavedRun* part : device.parts) {
    for (const CaseResult& result : part->report.cases) {
      if (!CopyPictures(part->folder, result, folder) && !result.mismatches.empty())
        ++without_pictures;
    }
  }
  WriteReport(device.report, folder);
  return without_pictures;
}

enum class Change : std::uint8_t { kBroken, kFixed, kOther, kRemoved, kAdded, kOtherPixels };
constexpr auto NamesOf(Change /*tag*/) {
  return Names("New failures", "Fixed", "Other changes", "Only in the old run",
               "Only in the new run", "The same verdict, with other wrong pixels");
}

struct Pair {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;
};

std::string Status(const CaseResult* result) {
  if (result == nullptr) return "absent";
  return result->flaky.empty() ? std::string(NameOf(result->verdict)) : "flaky";
}

std::string WrongPixels(const CaseResult& result) {
  std::string text;
  for (const Mismatch& mismatch : result.mismatches) text += Describe(mismatch);
  return text;
}

std::optional<Change> ChangeOf(const Pair& pair) {
  if (pair.before == nullptr) return Change::kAdded;
  if (pair.after == nullptr) return Change::kRemoved;
  if (Status(pair.before) == Status(pair.after)) {
    if (WrongPixels(*pair.before) == WrongPixels(*pair.after)) return std::nullopt;
    return Change::kOtherPixels;
  }
  const Verdict now = pair.after->verdict;
  if (!IsDeviceFailure(pair.before->verdict))
    return IsDeviceFailure(now) ? Change::kBroken : Change::kOther;
  return now == Verdict::kPass || now == Verdict::kWarn ? Change::kFixed : Change::kOther;
}

std::string Heading(std::string_view label, const RunReport& report) {
  return fmt::format("{}: {}\n     {}\n", label, PrintableLine(DeviceLine(report)),
                     Summary(report));
}

}  // namespace

std::vector<MergedRun> Merge(std::span<const SavedRun> runs) {
  std::vector<MergedRun> devices;
  for (const SavedRun& run : runs) {
    if (run.report.scope.ending != Ending::kComplete) {
      throw InputError(fmt::format("{} is {}; run it again", run.path, PartialRemark(run.report)));
    }
    const auto device = std::ranges::find_if(
        devices, [&](const MergedRun& each) { return OfOneDevice(*each.parts.front(), run); });
    (device == devices.end() ? devices.emplace_back() : *device).parts.push_back(&run);
  }
  for (MergedRun& device : devices) {
    if (std::ranges::any_of(device.parts, IsShard)) RequireAllShards(device.parts, runs);
    std::ranges::stable_sort(device.parts, {},
                             [](const SavedRun* run) { return run->report.scope.shard.number; });
    RequireDistinctCases(device.parts);
    device.report = Join(device.parts);
  }
  return devices;
}

std::size_t WriteMerged(std::span<const MergedRun> devices, const std::string& folder) {
  for (const MergedRun& device : devices) {
    for (const SavedRun* part : device.parts) {
      if (std::error_code absent; fs::equivalent(part->folder, folder, absent)) {
        throw InputError(fmt::format("{}: holds {}, which is being merged; give another --out",
                                     folder, part->path));
      }
    }
  }
  OutputFolder output(folder, "run", {kPageFile});
  std::size_t without_pictures = 0;
  if (devices.size() == 1) {
    without_pictures = WriteDevice(devices.front(), output);
  } else {
    std::vector<MatrixColumn> columns;
    for (const MergedRun& device : devices) {
      std::string name = device.report.driver;
      std::ranges::replace(name, ':', '-');
      columns.push_back({&device.report, fmt::format("{}-{}/", columns.size() + 1, Slug(name))});
      output.Within(columns.back().folder,
                    [&] { without_pictures += WriteDevice(device, output); });
    }
    output.Write(kPageFile, MatrixPage(columns));
  }
  output.Commit();
  return without_pictures;
}

RunDifference DifferenceOf(const RunReport& before, const RunReport& after) {
  std::map<std::string_view, Pair> pairs;
  for (const CaseResult& result : before.cases) pairs[result.name].before = &result;
  for (const CaseResult& result : after.cases) pairs[result.name].after = &result;

  std::map<Change, std::vector<std::string>> groups;
  std::size_t differing = 0;
  for (const auto& [name, pair] : pairs) {
    const std::optional<Change> change = ChangeOf(pair);
    if (!change) continue;
    if (change != Change::kOtherPixels) ++differing;
    const std::string detail = pair.after == nullptr ? "" : pair.after->detail;
    groups[*change].push_back(
        PrintableLine(fmt::format("{}: {} -> {}{}{}", name, Status(pair.before), Status(pair.after),
                                  detail.empty() ? "" : "; ", detail)));
  }

  std::string text = Heading("Old", before) + Heading("New", after);
  for (const auto& [change, lines] : groups) {
    text += fmt::format("{} ({}):\n", NameOf(change), lines.size());
    for (const std::string& line : lines) text += "  " + line + "\n";
  }
  const bool complete =
      before.scope.ending == Ending::kComplete && after.scope.ending == Ending::kComplete;
  text += fmt::format("Verdicts differ in {} of {} cases{}\n", differing, pairs.size(),
                      complete ? "" : ", and a run is partial");
  return {text, differing == 0 && complete};
}

}  // namespace gnomon
