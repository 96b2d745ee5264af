#include "conformance/run/baseline_notes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <sstream>

#include "conformance/judge/freedoms.h"
#include "conformance/run/first_release_cases.h"
#include "conformance/run/goldens/hash.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

// Addresses and handles change from run to run, and are longer than an error's code.
std::string HashOfMessage(const std::string& message) {
  std::istringstream words(message);
  std::string kept;
  for (std::string word; words >> word;) {
    const std::size_t number = word.find("0x");
    const std::size_t end = word.find_first_not_of("0123456789abcdefABCDEF", number + 2);
    if (number == std::string::npos || std::min(end, word.size()) - number <= 10) kept += word;
  }
  return HashBytes(kept).substr(0, 6);
}

constexpr std::string_view kNote = "gnomon.";
constexpr std::string_view kBeforeName = " of ";
constexpr std::size_t kHashDigits = 6;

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

std::set<std::string> HashesIn(std::string_view digits) {
  std::set<std::string> hashes;
  for (std::size_t i = 0; i < digits.size(); i += kHashDigits)
    hashes.emplace(digits.substr(i, kHashDigits));
  return hashes;
}

bool JudgesDepth(const DeviceProfile& profile) {
  return profile.capabilities.contains(Capability::kDepthReadback);
}

}  // namespace

Signature SignatureOf(const CaseResult& result) {
  if (result.verdict != Verdict::kFail && result.verdict != Verdict::kWarn) return {};
  if (result.mismatches.empty()) return {{"error:" + HashOfMessage(result.detail), 1}};
  const bool any_fails = std::ranges::any_of(result.mismatches, &Mismatch::Fails);
  Signature signature;
  for (const Mismatch& each : result.mismatches) {
    if (each.Fails() != any_fails) continue;
    signature[std::string(NameOf(each.plane)) + each.pattern] += each.wrong_pixels;
  }
  return signature;
}

bool AreAlike(const Signature& a, const Signature& b) {
  return std::ranges::equal(a, b, [](const auto& one, const auto& other) {
    const auto [fewer, more] = std::minmax(one.second, other.second);
    // Another way to snap moves an area's edges, and a few stray pixels with them.
    return one.first == other.first && more - fewer <= fewer / 4 + 4;
  });
}

std::string SignatureText(const Signature& signature) {
  std::string text;
  for (const auto& [plane, pixels] : signature) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", plane, pixels);
  }
  return text;
}

std::optional<Signature> ParseSignature(std::string_view text) {
  std::istringstream words{std::string(text)};
  Signature signature;
  for (std::string plane; std::getline(words >> std::ws, plane, '=');) {
    if (!(words >> signature[plane]) || signature[plane] < 1) return std::nullopt;
  }
  return signature.empty() ? std::nullopt : std::optional(signature);
}

bool IsNote(std::string_view line) { return !NoteIn(line).empty(); }

void BaselineNotes::Read(std::string_view line) {
  const std::string_view note = NoteIn(line);
  const std::string_view key = note.substr(0, note.find(':'));
  const std::string_view value = Trim(note.substr(key.size() + 1));
  const auto require = [&](bool valid, const char* expected) {
    if (!valid) throw InputError(fmt::format("{}{}: expected {}", kNote, key, expected));
  };
  if (key == "signature") {
    const std::size_t end = value.find(kBeforeName);
    const std::optional<Signature> signature = ParseSignature(value.substr(0, end));
    require(signature && end != std::string_view::npos, "PLANE=PIXELS of CASE");
    signatures[std::string(value.substr(end + kBeforeName.size()))] = *signature;
  } else if (key == "cases") {
    require(value.size() % kHashDigits == 0 &&
                value.find_first_not_of("0123456789abcdef") == std::string_view::npos,
            "six hexadecimal digits for each case");
    if (!seen_) seen_.emplace();
    seen_->merge(HashesIn(value));
  } else if (key == "depth") {
    require(value == "judged" || value == "unjudged", "judged or unjudged");
    depth_judged_ = value == "judged";
  } else {
    const char* end = std::to_address(value.end());
    const auto read = std::from_chars(std::to_address(value.begin()), end, subpixel_bits_);
    require(read.ec == std::errc{} && read.ptr == end, "a number");
  }
}

std::vector<std::string> BaselineNotes::Lines() const {
  std::vector<std::string> lines;
  for (const auto& [name, signature] : signatures) {
    if (signature.empty()) continue;
    lines.push_back(NoteLine("signature", SignatureText(signature).append(kBeforeName) + name));
  }
  lines.push_back(NoteLine("subpixel_bits", fmt::to_string(subpixel_bits_)));
  lines.push_back(NoteLine("depth", depth_judged_ ? "judged" : "unjudged"));
  if (seen_) lines.push_back(NoteLine("cases", fmt::to_string(fmt::join(*seen_, ""))));
  return lines;
}

bool BaselineNotes::HasSeen(const CaseResult& result) const {
  static const std::set<std::string> first_release = HashesIn(kFirstReleaseCases);
  if (seen_) return seen_->contains(HashOfName(result.name));
  return !result.stored || first_release.contains(HashOfName(result.name));
}

void BaselineNotes::SeeFirstRelease() { seen_ = HashesIn(kFirstReleaseCases); }

void BaselineNotes::See(const std::string& name) {
  if (!seen_) seen_.emplace();
  seen_->insert(HashOfName(name));
}

std::vector<std::string> BaselineNotes::Losses(const DeviceProfile& profile) const {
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

void BaselineNotes::Record(const DeviceProfile& profile) {
  subpixel_bits_ = profile.subpixel_bits;
  depth_judged_ = JudgesDepth(profile);
}

}  // namespace gnomon
