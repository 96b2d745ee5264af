#include "conformance/run/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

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

}  // namespace

Baseline::Baseline(const std::filesystem::path& path, std::string text) : text_(std::move(text)) {
  const std::vector<std::string_view> lines = SplitLines(text_);
  bool after_entry = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string_view name = Trim(lines[i]);
    const bool is_comment = name.starts_with('#');
    // A spreadsheet pads short rows with commas.
    if (!is_comment) name = name.substr(0, name.find_last_not_of(", \t") + 1);
    if (name.empty() || (is_comment && after_entry)) comments_.emplace_back();
    after_entry = !name.empty() && !is_comment;
    if (is_comment) {
      comments_.back().append(comments_.back().empty() ? "" : " ").append(Trim(name.substr(1)));
    }
    if (!after_entry) continue;
    const auto error = [&](const std::string& cause) {
      return InputError(fmt::format("{}:{}: {}", path.string(), i + 1, cause));
    };
    std::string_view status = TakeLastField(name);
    if (IsSeconds(status)) status = TakeLastField(name);
    const bool is_text =
        std::ranges::none_of(lines[i], [](unsigned char c) { return c < ' ' && c != '\t'; });
    if (name.empty() || status.empty() || !is_text) {
      throw error("expected name,Status or name,Status,seconds, with commas");
    }
    if (!Statuses().contains(status)) {
      throw error(fmt::format("unknown status \"{:.40}\"; expected one of {}", status,
                              fmt::join(kWritten, ", ")));
    }
    const auto [entry, added] =
        entries_.emplace(NameIn(name), Entry{i, std::string(status), comments_.size() - 1});
    if (!added)
      throw error(fmt::format("{:.200} is already on line {}", name, entry->second.line + 1));
  }
}

// A warn that comes or goes changes nothing: it fails no run, and deqp-runner's files list none.
Expectation Baseline::Compare(const std::string& name, Verdict verdict) const {
  const auto entry = entries_.find(name);
  const std::string status = entry == entries_.end() ? "Pass" : entry->second.status;
  if (verdict == Verdict::kPass || verdict == Verdict::kWarn) {
    return {status, StandsFor(status, Verdict::kPass) || StandsFor(status, Verdict::kWarn)};
  }
  return {status, StandsFor(status, verdict)};
}

void Baseline::Hold(CaseResult& result) const {
  if (result.verdict == Verdict::kError) return;
  result.expectation = Compare(result.name, result.verdict);
  if (!result.flaky.empty())
    result.expectation->met = StandsFor(result.expectation->status, result);
}

std::string Baseline::CauseOf(const std::string& name, Verdict verdict) const {
  const auto entry = entries_.find(name);
  const bool is_wrong = IsDeviceFailure(verdict) || verdict == Verdict::kWarn;
  if (!is_wrong || entry == entries_.end() || !StandsFor(entry->second.status, verdict)) return "";
  const std::string& comment = comments_[entry->second.comment];
  return comment.empty() ? entry->second.status : comment;
}

std::string Baseline::Updated(std::span<const CaseResult> results) const {
  const std::vector<std::string_view> old_lines = SplitLines(text_);
  std::vector<std::optional<std::string>> lines(old_lines.begin(), old_lines.end());
  for (const CaseResult& result : results) {
    if (result.verdict == Verdict::kError) continue;
    const auto line =
        result.verdict == Verdict::kPass ? std::nullopt : std::optional(EntryFor(result));
    const auto entry = entries_.find(result.name);
    if (entry == entries_.end()) {
      lines.push_back(line);
    } else if (!StandsFor(entry->second.status, result)) {
      lines[entry->second.line] = line;
    }
  }

  const std::string_view newline = text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  std::string text(text_.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  for (const auto& line : lines) {
    if (line) text.append(*line).append(newline);
  }
  return text;
}

}  // namespace gnomon
