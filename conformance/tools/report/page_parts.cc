#include "conformance/tools/report/page_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/web/sources.h"

namespace gnomon {
namespace {

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", int{c});
    }
  }
  return escaped;
}

// Removes the text up to the end of the first `mark`, and returns what came before the mark.
std::string_view TakeUntil(std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) throw std::out_of_range(fmt::format("no {} follows", mark));
  const std::string_view before = text.substr(0, at);
  text.remove_prefix(at + mark.size());
  return before;
}

std::string Hex(const Rgba8& color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]);
}

}  // namespace

std::string FillTemplate(std::string_view html, const TemplateData& data) {
  std::string filled;
  while (html.find("{{") != std::string_view::npos) {
    filled += TakeUntil(html, "{{");
    const std::string tag(TakeUntil(html, "}}"));
    const std::string name = tag.substr(1);
    if (tag.starts_with('#')) {
      const std::string_view body = TakeUntil(html, "{{/" + name + "}}");
      for (const TemplateData& item : data.sections.at(name)) filled += FillTemplate(body, item);
    } else if (tag.starts_with('>')) {
      filled += FillTemplate(WebSource(name), data);
    } else if (tag.starts_with('&')) {
      filled += WebSource(name);
    } else {
      filled += Escaped(data.texts.at(tag));
    }
  }
  return filled.append(html);
}

TemplateItems IfAny(const std::string& text) {
  return text.empty() ? TemplateItems{} : Each({text});
}

TemplateItems Each(const std::vector<std::string>& texts) {
  TemplateItems items;
  for (const std::string& text : texts) items.push_back({.texts = {{"text", text}}});
  return items;
}

TemplateData Palette() {
  TemplateData palette{.texts = {{"wrong", Hex(MarkColor(PixelMark::kWrong))},
                                 {"marginal", Hex(MarkColor(PixelMark::kMarginal))},
                                 {"free", Hex(MarkColor(PixelMark::kFree))}}};
  for (int value = 0; value < 256; ++value) {
    palette.texts["stencil"] += Hex(StencilColor(static_cast<std::uint8_t>(value)));
  }
  for (const std::uint8_t value : {0, 1, 2, 3, 4, 5, 127, 128, 129, 165, 253, 254, 255}) {
    palette.sections["common"].push_back(
        {.texts = {{"value", std::to_string(value)}, {"color", Hex(StencilColor(value))}}});
  }
  return palette;
}

bool HasArticle(const CaseResult& result) {
  return result.FailsRun() || result.IsKnownFailure() || result.verdict == Verdict::kWarn ||
         result.obstacle == Obstacle::kJudge;
}

const Bug* BugOf(const RunReport& report, const CaseResult& result) {
  if (result.diagnosis.empty()) return nullptr;
  const auto bug = std::ranges::find(report.bugs, result.diagnosis.front(), ClaimText);
  return bug == report.bugs.end() ? nullptr : &*bug;
}

std::string Cause(const RunReport& report, const CaseResult& result) {
  if (!result.known_cause.empty()) return "Known on this device: " + result.known_cause;
  if (!result.flaky.empty()) return "Flaky: repeats gave different verdicts";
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

void Listing::Add(const std::vector<std::string>& fields, const std::string& last) {
  for (const std::string& field : fields) text_ += PrintableLine(field) + '\t';
  text_ += !last.empty() && last == last_ ? "\u3003" : PrintableLine(last);
  text_ += '\n';
  last_ = last;
}

}  // namespace gnomon
