#include "conformance/tools/report/run_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "conformance/judge/freedoms.h"
#include "conformance/run/device/identity.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

// Past its colon, the judge's reason is the case's own, and is shown with the case.
std::string ObstacleText(const CaseResult& result) {
  return result.obstacle == Obstacle::kJudge ? result.detail.substr(0, result.detail.find(':'))
                                             : result.detail;
}

// The samples of one image's plane share a line, which describes the first.
std::vector<std::string> MismatchLines(const std::vector<Mismatch>& mismatches) {
  std::vector<std::string> lines;
  std::vector<std::vector<std::string>> others;
  std::map<std::pair<std::string, Plane>, std::size_t> line_of;
  for (const Mismatch& each : mismatches) {
    const auto [image, sample] = SplitCaptureName(each.capture);
    const std::size_t line =
        sample ? line_of.try_emplace({image, each.plane}, lines.size()).first->second
               : lines.size();
    if (line < lines.size()) {
      others[line].push_back(fmt::format("s{} {}", *sample, each.wrong_pixels));
    } else {
      lines.push_back(Describe(each));
      others.emplace_back();
    }
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (others[i].empty()) continue;
    lines[i] += fmt::format("; wrong pixels in other samples: {}", fmt::join(others[i], ", "));
  }
  return lines;
}

}  // namespace

int RunReport::Count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(cases, verdict, &CaseResult::verdict));
}

Verdict RunReport::Outcome() const {
  if (Count(Verdict::kError) > 0 || scope.ending == Ending::kInterrupted) return Verdict::kError;
  if (std::ranges::any_of(cases, &CaseResult::FailsRun) || !losses.empty()) return Verdict::kFail;
  return LackOfEvidence(*this).empty() ? Verdict::kPass : Verdict::kUnsupported;
}

std::string LackOfEvidence(const RunReport& report) {
  const std::vector<CaseResult>& cases = report.cases;
  if (cases.empty()) return "Nothing was judged; there is no case to run.";
  const auto because = [](std::string_view lack, const CaseResult& example) {
    return fmt::format("{}; {} {}.", lack, example.name, ObstacleText(example));
  };
  const auto judged = std::ranges::count_if(cases, &CaseResult::WasJudged);
  if (judged == 0) return because("Nothing was judged", cases.front());

  const auto has_stencil = [](const CaseResult& each) { return each.planes.stencil; };
  const auto stencil = std::ranges::find_if(cases, has_stencil);
  if (stencil != cases.end() && std::ranges::none_of(cases, [&](const CaseResult& each) {
        return has_stencil(each) && (each.verdict == Verdict::kPass || !each.mismatches.empty());
      })) {
    return because("No stencil was judged", *stencil);
  }
  const auto declined = std::ranges::count(cases, Obstacle::kDriver, &CaseResult::obstacle);
  const auto drawn = judged + std::ranges::count(cases, Obstacle::kJudge, &CaseResult::obstacle);
  if (declined <= drawn) return "";
  return fmt::format("The driver declined {} of the {} frames that its profile supports: {}.",
                     declined, declined + drawn,
                     std::ranges::find(cases, Obstacle::kDriver, &CaseResult::obstacle)->detail);
}

std::string CommonestObstacles(const RunReport& report) {
  constexpr std::size_t kMostNamed = 3;
  std::map<std::string, int> counts;
  for (const CaseResult& each : report.cases) {
    if (each.verdict == Verdict::kUnsupported) ++counts[ObstacleText(each)];
  }
  std::vector<std::pair<std::string, int>> reasons(counts.begin(), counts.end());
  std::ranges::stable_sort(reasons, std::greater{}, [](const auto& each) { return each.second; });
  std::vector<std::string> parts;
  int others = 0;
  for (const auto& [reason, count] : reasons) {
    if (parts.size() < kMostNamed) {
      parts.push_back(fmt::format("{} ({})", reason, count));
    } else {
      others += count;
    }
  }
  if (others > 0) parts.push_back(fmt::format("other reasons ({})", others));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<std::string> Caveats(const RunReport& report) {
  const DeviceProfile& profile = report.device.profile;
  const auto judged = [&](bool Planes::* plane) {
    return std::ranges::any_of(report.cases, [&](const CaseResult& each) {
      return each.WasJudged() && each.planes.*plane;
    });
  };
  std::vector<std::string> caveats;
  if (!profile.capabilities.contains(Capability::kDepthReadback) && judged(&Planes::depth)) {
    caveats.emplace_back("Depth was not judged, since the device cannot read it back");
  }
  if (profile.subpixel_bits < kMostSubpixelBitsJudged &&
      (judged(&Planes::stencil) || judged(&Planes::depth) || judged(&Planes::color))) {
    caveats.push_back(fmt::format(
        "The device reports {} sub-pixel bits, so its edges may stray {} times as far as with {}",
        profile.subpixel_bits, 1 << (kMostSubpixelBitsJudged - profile.subpixel_bits),
        kMostSubpixelBitsJudged));
  }
  return caveats;
}

std::string Summary(const RunReport& report) {
  std::vector<std::string> counts;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    const int count = report.Count(verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  std::string summary =
      fmt::format("{} case{}{}{}", report.cases.size(), report.cases.size() == 1 ? "" : "s",
                  counts.empty() ? "" : ": ", fmt::join(counts, ", "));
  const auto flaky = std::ranges::count_if(
      report.cases, [](const CaseResult& each) { return !each.flaky.empty(); });
  if (flaky > 0) summary += fmt::format("; {} flaky", flaky);
  const auto compared = [](const CaseResult& each) { return each.expectation.has_value(); };
  const auto changed = [&](const CaseResult& each) { return compared(each) && each.FailsRun(); };
  if (std::ranges::any_of(report.cases, compared)) {
    summary +=
        fmt::format("; {} changed from the baseline", std::ranges::count_if(report.cases, changed));
  }
  const auto failed = [](const CaseResult& each) { return IsDeviceFailure(each.verdict); };
  const auto known = [&](const CaseResult& each) {
    return failed(each) && !each.known_cause.empty();
  };
  if (report.known_device && std::ranges::any_of(report.cases, failed)) {
    summary += fmt::format("; {} of {} failures are known on this device",
                           std::ranges::count_if(report.cases, known),
                           std::ranges::count_if(report.cases, failed));
  }
  for (const std::string& loss : report.losses) summary += "; " + loss;
  const Scope& scope = report.scope;
  if (scope.shard.count > 1)
    summary += fmt::format("; shard {}/{}", scope.shard.number, scope.shard.count);
  if (scope.shuffle) summary += fmt::format("; shuffled with seed {}", *scope.shuffle);
  if (scope.ending != Ending::kComplete) summary += "; " + PartialRemark(report);
  return summary;
}

std::string PartialRemark(const RunReport& report) {
  const Scope& scope = report.scope;
  if (scope.ending == Ending::kComplete) return "";
  constexpr auto kHow =
      Names("", "stopped by --fail-fast", "interrupted", "stopped by a driver that kept hanging");
  return fmt::format("partial: {} after {}{} cases",
                     kHow.at(static_cast<std::size_t>(scope.ending)), report.cases.size(),
                     scope.planned ? fmt::format(" of {}", *scope.planned) : "");
}

std::string FlakyRemark(const CaseResult& result) {
  return result.flaky.empty() ? "" : "Flaky: its repeats gave " + result.flaky;
}

std::string DeviceLine(const RunReport& report) {
  const std::string circumstances = Circumstances(report.device);
  return fmt::format(
      "{}: {}, {}{}{}{}", report.driver, report.device.renderer, report.device.driver_version,
      circumstances.empty() ? "" : "; " + circumstances,
      report.injected.empty() ? "" : ", behind the injected fault ", report.injected);
}

std::string BaselineRemark(const CaseResult& result) {
  if (result.IsKnownFailure()) return "as in the baseline";
  if (!result.expectation || result.expectation->met) return "";
  if (!result.expectation->difference.empty()) return "fails differently from the baseline";
  return "the baseline expects " + result.expectation->status;
}

std::string RepeatCommand(const RunReport& report, const CaseResult& result) {
  return result.command.empty() ? CommandOnDevice(report, {"run", result.name}) : result.command;
}

std::string ReduceCommandOf(const RunReport& report, const std::string& subject) {
  std::vector<std::string> words{report.program, "reduce",
                                 subject.starts_with('-') ? "./" + subject : subject};
  words.insert(words.end(), report.reduce_options.begin(), report.reduce_options.end());
  return ShellCommand(UnderEnvironment(report.environment, std::move(words)));
}

std::string CommandOnDevice(const RunReport& report, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), report.program);
  arguments.insert(arguments.end(), report.repeat_options.begin(), report.repeat_options.end());
  return ShellCommand(UnderEnvironment(report.environment, std::move(arguments)));
}

std::string DifferenceRemark(const CaseResult& result) {
  if (result.expectation && !result.expectation->difference.empty()) {
    return "It fails differently from the baseline: " + result.expectation->difference;
  }
  if (result.known_difference.empty()) return "";
  return "It fails differently from this device's known failure: " + result.known_difference;
}

std::vector<std::string> ExplainingLines(const CaseResult& result) {
  std::vector<std::string> lines = MismatchLines(result.mismatches);
  if (lines.empty() && !result.detail.empty()) lines.push_back(result.detail);
  if (!result.known_cause.empty()) lines.push_back("Known on this device: " + result.known_cause);
  if (const std::string remark = DifferenceRemark(result); !remark.empty()) lines.push_back(remark);
  return lines;
}

}  // namespace gnomon
