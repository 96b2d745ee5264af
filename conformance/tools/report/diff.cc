#include "conformance/tools/report/diff.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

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

RunDifference Compare(const RunReport& before, const RunReport& after) {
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
