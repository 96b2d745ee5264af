#include "conformance/tools/report/html_template.h"

#include <fmt/format.h>

#include <stdexcept>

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

}  // namespace gnomon
