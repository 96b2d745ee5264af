#include "conformance/tools/report/page_parts.h"

#include <fmt/format.h>

#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

std::string Hex(const Rgba8& color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]);
}

}  // namespace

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
