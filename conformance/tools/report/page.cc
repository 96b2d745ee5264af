#include "conformance/tools/report/report_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "conformance/run/device/identity.h"
#include "conformance/tools/report/page_parts.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

// The first case of this many groups starts unfolded. Folded ones load no pictures.
constexpr std::size_t kUnfoldedGroups = 4;

TemplateData MismatchData(const std::string& case_name, const Mismatch& mismatch) {
  const auto [image, sample] = SplitCaptureName(mismatch.capture);
  TemplateData data{
      .texts = {
          {"description", Describe(mismatch)},
          {"image", image},
          {"sample", sample ? std::to_string(*sample) : ""},
          {"format", std::string(mismatch.depth_format ? NameOf(*mismatch.depth_format) : "")},
          {"plane", std::string(NameOf(mismatch.plane))},
          {"values", ValuesPath(case_name, mismatch.capture, mismatch.plane)},
          {"x", std::to_string(mismatch.x)},
          {"y", std::to_string(mismatch.y)},
          {"width", std::to_string(mismatch.width)},
          {"height", std::to_string(mismatch.height)}}};
  for (const View view : ValuesOf<View>()) {
    data.sections["views"].push_back(
        {.texts = {{"view", std::string(NameOf(view))},
                   {"path", PicturePath(case_name, mismatch.capture, mismatch.plane, view)}}});
  }
  return data;
}

const Bug* BugOf(const RunReport& report, const CaseResult& result) {
  if (result.diagnosis.empty()) return nullptr;
  const auto bug = std::ranges::find(report.bugs, result.diagnosis.front(), ClaimText);
  return bug == report.bugs.end() ? nullptr : &*bug;
}

// The best supported account of the case. Cases with the same one are shown together.
std::string Cause(const RunReport& report, const CaseResult& result) {
  if (!result.flaky.empty()) return "Flaky: repeats gave different verdicts";
  if (!result.known_cause.empty()) return "Known on this device: " + result.known_cause;
  if (BugOf(report, result) != nullptr) return result.diagnosis.front();
  if (!DifferenceRemark(result).empty()) return "Listed as failures, but they fail differently";
  if (result.obstacle == Obstacle::kJudge) return "These cannot be judged";
  if (result.verdict == Verdict::kCrash) return "The driver crashed";
  if (result.verdict == Verdict::kTimeout) return "The driver did not answer in time";
  if (result.verdict == Verdict::kError) return "Errors of the suite, not of the device";
  if (result.verdict == Verdict::kWarn) return "Wrong only on slivers or hairline cracks";
  if (result.verdict != Verdict::kFail) return "The baseline expects another verdict";
  // An engine's masks have a diagnosis, and so has a run of 0.1.0, but neither has bugs.
  if (!result.diagnosis.empty() && result.reduce_command.empty()) return result.diagnosis.front();
  if (result.mismatches.empty()) return "Failures without a wrong pixel";
  return fmt::format("Wrong {}, not diagnosed", NameOf(result.mismatches.front().plane));
}

TemplateData Article(const RunReport& report, const CaseResult& result, bool unfolded) {
  std::vector<std::string> diagnosis = result.diagnosis;
  std::erase(diagnosis, Cause(report, result));
  if (diagnosis.empty() && !result.flaky.empty()) diagnosis = {FlakyRemark(result)};
  if (!DifferenceRemark(result).empty())
    diagnosis.insert(diagnosis.begin(), DifferenceRemark(result));
  TemplateData data{.texts = {{"name", result.name},
                              {"id", Slug(result.name)},
                              {"purpose", result.purpose},
                              {"verdict", std::string(NameOf(result.verdict))},
                              {"brief", result.detail},
                              {"open", unfolded ? " open" : ""},
                              {"command", RepeatCommand(report, result)}},
                    .sections = {{"remark", IfAny(BaselineRemark(result))},
                                 {"detail", IfAny(result.mismatches.empty() ? result.detail : "")},
                                 {"log", IfAny(result.log)},
                                 {"reduce", IfAny(result.reduce_command)},
                                 {"diagnosis", Each(diagnosis)},
                                 {"mismatches", {}}}};
  for (const Mismatch& mismatch : result.mismatches) {
    data.sections["mismatches"].push_back(MismatchData(result.name, mismatch));
  }
  return data;
}

TemplateData BugData(const Bug& bug) {
  return {.texts = {{"trigger", bug.trigger},
                    {"result_label", bug.effect.empty() ? "Symptom" : "Effect"},
                    {"result", bug.effect.empty() ? bug.symptom : bug.effect},
                    {"evidence", EvidenceText(bug)},
                    {"frame", SmallestFramePath(bug)},
                    {"size", bug.size},
                    {"command", bug.command}},
          .sections = {{"provided", IfAny(bug.provided)}, {"other_ways", Each(bug.other_ways)}}};
}

// The largest group first.
TemplateItems Groups(const RunReport& report, bool failing, std::size_t unfolded) {
  std::vector<std::vector<const CaseResult*>> groups;
  std::map<std::string, std::size_t> group_of;
  for (const CaseResult& result : report.cases) {
    if (!HasArticle(result) || result.FailsRun() != failing) continue;
    const auto [place, added] = group_of.try_emplace(Cause(report, result), groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(&result);
  }
  std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.size(); });

  TemplateItems items;
  for (const auto& group : groups) {
    TemplateData item{.texts = {{"cause", Cause(report, *group.front())},
                                {"count", std::to_string(group.size())}}};
    TemplateItems& bugs = item.sections["bugs"];
    std::set<const Bug*> shown{nullptr};
    for (const CaseResult* result : group) {
      if (const Bug* bug = BugOf(report, *result); shown.insert(bug).second)
        bugs.push_back(BugData(*bug));
      item.sections["articles"].push_back(
          Article(report, *result, result == group.front() && items.size() < unfolded));
    }
    items.push_back(std::move(item));
  }
  return items;
}

TemplateItems Chapters(const RunReport& report) {
  TemplateItems chapters;
  for (const bool failing : {true, false}) {
    TemplateItems groups = Groups(report, failing, chapters.empty() ? kUnfoldedGroups : 0);
    if (groups.empty()) continue;
    chapters.push_back(
        {.texts = {{"title", failing ? "What fails this run"
                                     : "Known failures, warnings and what cannot be judged"}}});
    chapters.back().sections["groups"] = std::move(groups);
  }
  return chapters;
}

std::string AllCases(const RunReport& report) {
  Listing listing;
  for (const CaseResult& result : report.cases) {
    const std::optional<double> share = result.free_pixel_share;
    listing.Add({result.name, std::string(NameOf(result.verdict)),
                 share ? fmt::format("{:.2f} %", 100 * *share) : ""},
                result.verdict == Verdict::kUnsupported
                    ? fmt::format("{} ({})", result.purpose, result.detail)
                    : result.purpose);
  }
  return listing.text();
}

std::string ProfileLine(const DeviceProfile& profile) {
  std::vector<std::string_view> capabilities;
  capabilities.reserve(profile.capabilities.size());
  for (const Capability each : profile.capabilities) capabilities.push_back(NameOf(each));
  return fmt::format("{}, {} sub-pixel bits, {}; has {}",
                     profile.api ? NameOf(*profile.api) : "any API", profile.subpixel_bits,
                     NameOf(profile.depth_format), fmt::join(capabilities, ", "));
}

std::vector<std::string> Notes(const RunReport& report) {
  std::vector<std::string> notes = Caveats(report);
  if (report.Outcome() == Verdict::kUnsupported)
    notes.insert(notes.begin(), LackOfEvidence(report));
  if (const std::string reasons = CommonestObstacles(report); !reasons.empty()) {
    notes.push_back("Unsupported: " + reasons);
  }
  if (!report.environment.empty()) {
    notes.push_back("Under " + ShellCommand(UnderEnvironment(report.environment, {})));
  }
  return notes;
}

}  // namespace

std::string Page(const RunReport& report) {
  TemplateData page{.texts = {{"driver", report.driver},
                              {"outcome", std::string(NameOf(report.Outcome()))},
                              {"summary", Summary(report)},
                              {"renderer", report.device.renderer},
                              {"driver_version", report.device.driver_version},
                              {"library", report.device.library},
                              {"profile", ProfileLine(report.device.profile)},
                              {"seconds", fmt::format("{:.1f}", report.seconds)},
                              {"listing", AllCases(report)},
                              {"version", GNOMON_VERSION}},
                    .sections = {{"circumstances", IfAny(Circumstances(report.device))},
                                 {"injected", IfAny(report.injected)},
                                 {"diagnosed", {}},
                                 {"palette", {}},
                                 {"verdicts", {}},
                                 {"notes", Each(Notes(report))}}};
  page.sections["chapters"] = Chapters(report);
  std::vector<std::string> diagnosis = report.diagnosis;
  if (const std::size_t bugs = report.bugs.size(); bugs > 0)
    diagnosis.insert(diagnosis.begin(), fmt::format("{} bug{} found by experiments on the device",
                                                    bugs, bugs == 1 ? " was" : "s were"));
  if (!diagnosis.empty()) {
    page.sections["diagnosed"] = {{.sections = {{"diagnosis", Each(diagnosis)}}}};
  }
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    if (const int count = report.Count(verdict); count > 0) {
      page.sections["verdicts"].push_back(
          {.texts = {{"verdict", std::string(NameOf(verdict))}, {"count", std::to_string(count)}}});
    }
  }
  for (const CaseResult& result : report.cases) {
    if (!result.remark.empty()) page.sections["notes"].push_back(IfAny(result.remark).front());
    if (!result.mismatches.empty() && page.sections["palette"].empty()) {
      page.sections["palette"] = {Palette()};
    }
  }
  return FillTemplate("{{>report.html}}", page);
}

}  // namespace gnomon
