#include "conformance/run/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "conformance/run/device/identity.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/mesh/mesh_file.h"

namespace gnomon {
namespace {

// What gnomon writes for each verdict but an error, in their order.
constexpr auto kWritten = Names("Pass", "Warn", "Fail", "Skip", "Crash", "Timeout");

// The verdicts that each status stands for. deqp-runner writes the later ones.
const std::map<std::string_view, std::set<Verdict>>& Statuses() {
  using enum Verdict;
  static const std::map<std::string_view, std::set<Verdict>> statuses{
      {"Pass", {kPass}},
      {"Warn", {kWarn}},
      {"Fail", {kFail}},
      {"Skip", {kUnsupported}},
      {"Crash", {kCrash}},
      {"Timeout", {kTimeout}},
      {"ExpectedFail", {kFail, kCrash, kTimeout}},
      {"Missing", {kFail, kCrash, kTimeout}},
      {"Flake", {kPass, kWarn, kFail, kCrash, kTimeout}},
      {"KnownFlake", {kPass, kWarn, kFail, kCrash, kTimeout}},
      {"UnexpectedImprovement(Pass)", {kPass}},
      {"UnexpectedImprovement(Warn)", {kWarn}},
      {"UnexpectedImprovement(Skip)", {kUnsupported}},
  };
  return statuses;
}

bool StandsFor(std::string_view status, Verdict verdict) {
  return Statuses().at(status).contains(verdict);
}

bool StandsFor(std::string_view status, const CaseResult& result) {
  return result.flaky.empty() ? StandsFor(status, result.verdict) : status.ends_with("Flake");
}

// A spreadsheet puts a field in quotes, and doubles those within it.
std::string_view WithinQuotes(std::string_view field) {
  const bool quoted = field.size() > 1 && field.starts_with('"') && field.ends_with('"');
  return quoted ? field.substr(1, field.size() - 2) : field;
}

std::string NameIn(std::string_view field) {
  std::string name(WithinQuotes(field));
  if (name.size() == field.size()) return name;
  const auto doubled = [](char a, char b) { return a == '"' && b == '"'; };
  name.erase(std::ranges::unique(name, doubled).begin(), name.end());
  return name;
}

// Fields are taken from the end, since a scene's path may hold commas.
std::string_view TakeLastField(std::string_view& line) {
  const std::size_t comma = line.rfind(',');
  if (comma == std::string_view::npos) return {};
  const std::string_view field = Trim(line.substr(comma + 1));
  line = Trim(line.substr(0, comma));
  return WithinQuotes(field);
}

bool IsSeconds(std::string_view field) {
  return field.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
}

std::string EntryFor(const CaseResult& result) {
  if (!result.flaky.empty()) return result.name + ",Flake";
  return fmt::format("{},{}", result.name, kWritten.at(static_cast<std::size_t>(result.verdict)));
}

bool IsComment(std::string_view line) { return Trim(line).starts_with('#'); }

// Without the notes and the lines that are dropped, and with no blank line at the end.
std::vector<std::string> KeptLines(std::string_view text, const std::set<std::size_t>& dropped) {
  const std::vector<std::string_view> all = SplitLines(text);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (dropped.contains(i) || IsNote(all[i])) continue;
    // The comment of a group that has lost its entries must not join the next group's.
    if (!lines.empty() && dropped.contains(i - 1) && IsComment(all[i]) && IsComment(lines.back())) {
      lines.emplace_back();
    }
    lines.emplace_back(all[i]);
  }
  while (!lines.empty() && Trim(lines.back()).empty()) lines.pop_back();
  return lines;
}

// They start a group of their own if the last one has a comment.
void AppendEntries(const std::vector<std::string>& entries, std::vector<std::string>& lines) {
  const auto last_group = std::ranges::find(lines | std::views::reverse, "").base();
  if (!entries.empty() && std::any_of(last_group, lines.end(), IsComment)) lines.emplace_back();
  lines.insert(lines.end(), entries.begin(), entries.end());
}

}  // namespace

Baseline::Baseline(const std::filesystem::path& path, std::string text) : text_(std::move(text)) {
  const std::vector<std::string_view> lines = SplitLines(text_);
  bool after_entry = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      if (IsNote(lines[i])) {
        notes_.Read(lines[i]);
        continue;
      }
      std::string_view line = Trim(lines[i]);
      const bool is_comment = IsComment(line);
      // A spreadsheet pads short rows with commas.
      if (!is_comment) line = line.substr(0, line.find_last_not_of(", \t") + 1);
      if (line.empty() || (is_comment && after_entry)) comments_.emplace_back();
      after_entry = !line.empty() && !is_comment;
      if (is_comment) {
        comments_.back().append(comments_.back().empty() ? "" : " ").append(Trim(line.substr(1)));
      }
      if (after_entry) ReadEntry(line, i);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path.string(), i + 1, error.what()));
    }
  }
}

void Baseline::ReadEntry(std::string_view text, std::size_t line) {
  std::string_view name = text;
  std::string_view status = TakeLastField(name);
  if (IsSeconds(status)) status = TakeLastField(name);
  const bool is_text =
      std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
  if (name.empty() || status.empty() || !is_text) {
    throw InputError("expected name,Status or name,Status,seconds, with commas");
  }
  if (!Statuses().contains(status)) {
    throw InputError(fmt::format("unknown status \"{:.40}\"; expected one of {}", status,
                                 fmt::join(kWritten, ", ")));
  }
  const auto [entry, added] =
      entries_.emplace(NameIn(name), Entry{line, std::string(status), comments_.size() - 1});
  if (!added) {
    throw InputError(fmt::format("{:.200} is already on line {}", name, entry->second.line + 1));
  }
}

std::string Baseline::DifferenceOf(const CaseResult& result) const {
  const auto noted = notes_.signatures.find(result.name);
  const Signature found = SignatureOf(result);
  if (noted == notes_.signatures.end() || found.empty() || AreAlike(noted->second, found))
    return "";
  return fmt::format("{} there, and {} here", SignatureText(noted->second), SignatureText(found));
}

void Baseline::Hold(CaseResult& result) const {
  using enum Verdict;
  if (result.verdict == kError) return;
  const auto entry = entries_.find(result.name);
  const bool listed = entry != entries_.end();
  Expectation& expected = result.expectation.emplace();
  expected.status = listed ? entry->second.status : "Pass";
  expected.met = StandsFor(expected.status, result);
  if (!result.flaky.empty() || expected.status.ends_with("Flake")) return;
  if (expected.met) {
    if (listed) expected.difference = DifferenceOf(result);
    expected.met = expected.difference.empty();
  } else if (result.verdict == kPass) {
    expected.met = StandsFor(expected.status, kWarn);
  } else if (result.verdict == kWarn) {
    expected.met =
        !notes_.ListsCases() && StandsFor(expected.status, kPass);  // deqp-runner lists no warns.
  } else if (result.verdict == kUnsupported) {
    expected.met = !listed && !notes_.HasSeen(result);
  }
}

void Baseline::Recognize(CaseResult& result) const {
  const auto entry = entries_.find(result.name);
  const bool is_wrong = IsDeviceFailure(result.verdict) || result.verdict == Verdict::kWarn;
  if (!is_wrong || entry == entries_.end() || !StandsFor(entry->second.status, result.verdict))
    return;
  result.known_difference = DifferenceOf(result);
  if (!result.known_difference.empty()) return;
  const std::string& comment = comments_[entry->second.comment];
  result.known_cause = comment.empty() ? entry->second.status : comment;
}

std::string Baseline::Updated(std::span<const CaseResult> results,
                              const DeviceProfile& profile) const {
  BaselineNotes notes = notes_;
  notes.Record(profile);
  // An update with a few of the cases that the file stood for must not make the others new.
  if (!text_.empty() && !notes.ListsCases()) notes.SeeFirstRelease();
  std::erase_if(notes.signatures, [&](const auto& each) { return !entries_.contains(each.first); });
  std::set<std::size_t> dropped;
  std::vector<std::string> added;
  for (const CaseResult& result : results) {
    if (result.verdict == Verdict::kError) continue;
    notes.See(result.name);
    const auto entry = entries_.find(result.name);
    const bool listed = entry != entries_.end();
    if (listed && StandsFor(entry->second.status, result) && DifferenceOf(result).empty()) {
      if (!entry->second.status.ends_with("Flake"))
        notes.signatures.try_emplace(result.name, SignatureOf(result));
      continue;
    }
    // It leaves its group, whose comment gives the cause of something else.
    if (listed) dropped.insert(entry->second.line);
    if (result.verdict != Verdict::kPass) added.push_back(EntryFor(result));
    notes.signatures[result.name] = result.flaky.empty() ? SignatureOf(result) : Signature{};
  }

  std::vector<std::string> lines = KeptLines(text_, dropped);
  AppendEntries(added, lines);
  if (!lines.empty()) lines.emplace_back();
  std::ranges::move(notes.Lines(), std::back_inserter(lines));
  const std::string_view newline = text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  return fmt::format("{}{}", fmt::join(lines, newline), newline);
}

namespace fs = std::filesystem;

std::optional<Baseline> KnownFailures(const fs::path& folder, const DeviceInfo& device) {
  constexpr std::string_view kKey = "# device:";
  std::error_code absent;
  const std::set<fs::path> paths(fs::directory_iterator(folder, absent), fs::directory_iterator());
  for (const fs::path& path : paths) {
    if (ExtensionOf(path) != ".txt") continue;
    const std::string text = ReadTextFile(path, kBaselineLimit);
    for (const std::string_view line : SplitLines(text)) {
      if (!line.starts_with(kKey)) continue;
      const std::string pattern(Trim(line.substr(kKey.size())));
      if (InFile(path, [&] { return Matches(device, pattern); })) return Baseline(path, text);
    }
  }
  return std::nullopt;
}

}  // namespace gnomon
