#include "conformance/tools/report/page_parts.h"

#include <fmt/format.h>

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

void Listing::Add(const std::vector<std::string>& fields, const std::string& last) {
  for (const std::string& field : fields) text_ += PrintableLine(field) + '\t';
  text_ += !last.empty() && last == last_ ? "\u3003" : PrintableLine(last);
  text_ += '\n';
  last_ = last;
}

}  // namespace gnomon
