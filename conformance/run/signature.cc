#include "conformance/run/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace gnomon {

Signature SignatureOf(const CaseResult& result) {
  if (result.verdict != Verdict::kFail && result.verdict != Verdict::kWarn) return {};
  if (result.mismatches.empty()) return {{"error", 1}};
  const bool any_fails = std::ranges::any_of(result.mismatches, &Mismatch::Fails);
  Signature signature;
  for (const Mismatch& each : result.mismatches) {
    if (each.Fails() == any_fails) signature[std::string(NameOf(each.plane))] += each.wrong_pixels;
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
