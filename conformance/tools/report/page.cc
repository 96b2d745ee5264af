#include "conformance/tools/report/report_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/run/device/identity.h"
#include "conformance/tools/report/causes.h"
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

TemplateData Article(const RunReport& report, const CaseResult& result, bool unfolded) {
  std::vector<std::string> diagnosis = result.diagnosis;
  if (IsOverruled(report, result)) diagnosis.clear();
  std::erase(diagnosis, CauseOf(report, result));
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

bool FailsRun(const CauseGroup& group) { return group.cases.front()->FailsRun(); }
bool IsKnown(const CauseGroup& group) { return !group.cases.front()->known_cause.empty(); }
std::string AnchorOf(const CauseGroup& group) { return "group:" + Slug(group.cases.front()->name); }

// Those that fail the run come first, among them the known ones, and among those the largest.
std::vector<CauseGroup> GroupsOf(const RunReport& report) {
  std::vector<CauseGroup> groups;
  for (const bool failing : {true, false}) {
    std::vector<CauseGroup> chapter = GroupByCause(report, [failing](const CaseResult& each) {
      return HasArticle(each) && each.FailsRun() == failing;
    });
    std::ranges::stable_partition(chapter, IsKnown);
    groups.insert(groups.end(), chapter.begin(), chapter.end());
  }
  return groups;
}

TemplateData GroupData(const RunReport& report, const CauseGroup& group, bool unfolded) {
  TemplateData item{.texts = {{"cause", group.cause},
                              {"anchor", AnchorOf(group)},
                              {"count", std::to_string(group.cases.size())}}};
  TemplateItems& bugs = item.sections["bugs"];
  std::set<const Bug*> shown{nullptr};
  for (const CaseResult* result : group.cases) {
    const Bug* bug = IsOverruled(report, *result) ? nullptr : DiagnosedBug(report, *result);
    if (shown.insert(bug).second) bugs.push_back(BugData(*bug));
    item.sections["articles"].push_back(
        Article(report, *result, unfolded && result == group.cases.front()));
  }
  return item;
}

TemplateItems Chapters(const RunReport& report, std::span<const CauseGroup> groups) {
  TemplateItems chapters;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const bool failing = FailsRun(groups[i]);
    if (i == 0 || failing != FailsRun(groups[i - 1])) {
      chapters.push_back(
          {.texts = {{"title", failing ? "What fails this run"
                                       : "Known failures, warnings and what cannot be judged"}}});
    }
    chapters.back().sections["groups"].push_back(
        GroupData(report, groups[i], chapters.size() == 1 && i < kUnfoldedGroups));
  }
  return chapters;
}

// For the header, if anything is known: a link to each known cause, and one past them to the rest
// of what fails the run.
TemplateItems KnownCauses(std::span<const CauseGroup> groups) {
  const auto link = [](const CauseGroup& group, const std::string& text, std::size_t cases) {
    return TemplateData{
        .texts = {{"anchor", AnchorOf(group)},
                  {"text", text},
                  {"cases", fmt::format("{} case{}", cases, cases == 1 ? "" : "s")}}};
  };
  TemplateItems known;
  const CauseGroup* first_other = nullptr;
  std::size_t others = 0;
  for (const CauseGroup& group : groups) {
    if (IsKnown(group)) {
      known.push_back(link(group, group.cases.front()->known_cause, group.cases.size()));
    } else if (FailsRun(group)) {
      if (first_other == nullptr) first_other = &group;
      others += group.cases.size();
    }
  }
  if (known.empty()) return {};
  TemplateData data{.sections = {{"causes", known}, {"others", {}}}};
  if (first_other != nullptr) data.sections["others"] = {link(*first_other, "", others)};
  return {data};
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
  return fmt::format("{}, {} sub-pixel bits, {}{}{}",
                     profile.api ? NameOf(*profile.api) : "any API", profile.subpixel_bits,
                     NameOf(profile.depth_format), capabilities.empty() ? "" : "; has ",
                     fmt::join(capabilities, ", "));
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
                                 {"notes", Each(Notes(report))}}};
  const std::vector<CauseGroup> groups = GroupsOf(report);
  page.sections["known"] = KnownCauses(groups);
  page.sections["chapters"] = Chapters(report, groups);
  std::vector<std::string> diagnosis = report.diagnosis;
  if (const std::size_t bugs = report.bugs.size(); bugs > 0)
    diagnosis.insert(diagnosis.begin(), fmt::format("{} bug{} found by experiments on the device",
                                                    bugs, bugs == 1 ? " was" : "s were"));
  if (!diagnosis.empty()) {
    page.sections["diagnosed"] = {{.sections = {{"diagnosis", Each(diagnosis)}}}};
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
