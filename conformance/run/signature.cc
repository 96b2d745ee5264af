#include "conformance/run/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "conformance/run/goldens/hash.h"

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

}  // namespace gnomon
