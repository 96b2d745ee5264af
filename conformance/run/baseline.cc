#include "conformance/run/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <ranges>
#include <utility>

#include "conformance/goldens/hash.h"
#include "conformance/judge/freedoms.h"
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

constexpr std::string_view kNote = "gnomon.";
constexpr std::string_view kBeforeName = " of ";
constexpr std::size_t kHashDigits = 6;

bool IsComment(std::string_view line) { return Trim(line).starts_with('#'); }

// What follows "# gnomon.", less a spreadsheet's padding; empty for any other line.
std::string_view NoteIn(std::string_view line) {
  line = Trim(line);
  if (!line.starts_with('#')) return {};
  line = Trim(line.substr(1));
  for (const std::string_view key : {"signature:", "cases:", "subpixel_bits:", "depth:"}) {
    if (line.starts_with(kNote) && line.substr(kNote.size()).starts_with(key)) {
      return line.substr(kNote.size(), line.find_last_not_of(", \t") + 1 - kNote.size());
    }
  }
  return {};
}

std::string NoteLine(std::string_view key, std::string_view value) {
  return fmt::format("# {}{}: {}", kNote, key, value);
}

std::string HashOfName(const std::string& name) { return HashBytes(name).substr(0, kHashDigits); }

bool JudgesDepth(const DeviceProfile& profile) {
  return profile.capabilities.contains(Capability::kDepthReadback);
}

}  // namespace

Baseline::Baseline(const std::filesystem::path& path, std::string text) : text_(std::move(text)) {
  const std::vector<std::string_view> lines = SplitLines(text_);
  bool after_entry = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      if (const std::string_view note = NoteIn(lines[i]); !note.empty()) {
        ReadNote(note);
        continue;
      }
      std::string_view line = Trim(lines[i]);
      const bool is_comment = line.starts_with('#');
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

void Baseline::ReadNote(std::string_view note) {
  const std::string_view key = note.substr(0, note.find(':'));
  const std::string_view value = Trim(note.substr(key.size() + 1));
  const auto require = [&](bool valid, const char* expected) {
    if (!valid) throw InputError(fmt::format("{}{}: expected {}", kNote, key, expected));
  };
  if (key == "signature") {
    const std::size_t end = value.find(kBeforeName);
    const std::optional<Signature> signature = ParseSignature(value.substr(0, end));
    require(signature && end != std::string_view::npos, "PLANE=PIXELS of CASE");
    signatures_[std::string(value.substr(end + kBeforeName.size()))] = *signature;
  } else if (key == "cases") {
    require(value.size() % kHashDigits == 0 &&
                value.find_first_not_of("0123456789abcdef") == std::string_view::npos,
            "six hexadecimal digits for each case");
    if (!seen_) seen_.emplace();
    for (std::size_t i = 0; i < value.size(); i += kHashDigits) {
      seen_->emplace(value.substr(i, kHashDigits));
    }
  } else if (key == "depth") {
    require(value == "judged" || value == "unjudged", "judged or unjudged");
    depth_judged_ = value == "judged";
  } else {
    const char* end = std::to_address(value.end());
    const auto read = std::from_chars(std::to_address(value.begin()), end, subpixel_bits_);
    require(read.ec == std::errc{} && read.ptr == end, "a number");
  }
}

std::string Baseline::DifferenceOf(const CaseResult& result) const {
  const auto noted = signatures_.find(result.name);
  const Signature found = SignatureOf(result);
  if (noted == signatures_.end() || found.empty() || AreAlike(noted->second, found)) return "";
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
    expected.met = !HasNotes() && StandsFor(expected.status, kPass);  // deqp-runner lists no warns.
  } else if (result.verdict == kUnsupported) {
    expected.met = !listed && HasNotes() && !seen_->contains(HashOfName(result.name));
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

std::vector<std::string> Baseline::Losses(const DeviceProfile& profile) const {
  std::vector<std::string> losses;
  if (profile.subpixel_bits < std::min(subpixel_bits_, kMostSubpixelBitsJudged)) {
    losses.push_back(fmt::format("the device reports {} sub-pixel bits, and the baseline has {}",
                                 profile.subpixel_bits, subpixel_bits_));
  }
  if (depth_judged_ && !JudgesDepth(profile)) {
    losses.emplace_back("the device cannot read depth back, as it could for the baseline");
  }
  return losses;
}

std::string Baseline::Updated(std::span<const CaseResult> results, const DeviceProfile& profile,
                              std::span<const std::string> also_seen) const {
  const std::vector<std::string_view> old_lines = SplitLines(text_);
  std::vector<std::optional<std::string_view>> kept(old_lines.begin(), old_lines.end());
  std::map<std::string, Signature> signatures = signatures_;
  std::set<std::string> seen = seen_.value_or(std::set<std::string>{});
  for (const std::string& name : also_seen) seen.insert(HashOfName(name));
  std::vector<const CaseResult*> added;
  for (const CaseResult& result : results) {
    if (result.verdict == Verdict::kError) continue;
    seen.insert(HashOfName(result.name));
    const auto entry = entries_.find(result.name);
    if (entry != entries_.end() && StandsFor(entry->second.status, result) &&
        DifferenceOf(result).empty()) {
      if (!entry->second.status.ends_with("Flake"))
        signatures.try_emplace(result.name, SignatureOf(result));
      continue;
    }
    // It leaves its group, whose comment gives the cause of something else.
    if (entry != entries_.end()) kept[entry->second.line].reset();
    if (result.verdict != Verdict::kPass) added.push_back(&result);
    signatures[result.name] = result.flaky.empty() ? SignatureOf(result) : Signature{};
  }

  const std::string_view newline = text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  std::vector<std::string> lines;
  bool lost_entry = false;
  for (const auto& line : kept) {
    if (line && !NoteIn(*line).empty()) continue;
    // The comment of a group that has lost its entries must not join the next group's.
    if (line && lost_entry && IsComment(*line) && !lines.empty() && IsComment(lines.back()))
      lines.emplace_back();
    if (line) lines.emplace_back(*line);
    lost_entry = !line;
  }
  while (!lines.empty() && Trim(lines.back()).empty()) lines.pop_back();
  const auto last_group = std::ranges::find(lines | std::views::reverse, "").base();
  if (!added.empty() && std::any_of(last_group, lines.end(), IsComment)) lines.emplace_back();
  std::set<std::string> listed;
  for (const auto& [name, entry] : entries_) {
    if (kept[entry.line]) listed.insert(name);
  }
  for (const CaseResult* result : added) {
    lines.push_back(EntryFor(*result));
    listed.insert(result->name);
  }

  if (!lines.empty()) lines.emplace_back();
  for (const auto& [name, signature] : signatures) {
    if (signature.empty() || !listed.contains(name)) continue;
    lines.push_back(NoteLine("signature", SignatureText(signature).append(kBeforeName) + name));
  }
  lines.push_back(NoteLine("subpixel_bits", fmt::to_string(profile.subpixel_bits)));
  lines.push_back(NoteLine("depth", JudgesDepth(profile) ? "judged" : "unjudged"));
  lines.push_back(NoteLine("cases", fmt::to_string(fmt::join(seen, ""))));
  return fmt::format("{}{}{}", text_.starts_with(kByteOrderMark) ? kByteOrderMark : "",
                     fmt::join(lines, newline), newline);
}

}  // namespace gnomon
