// What the report, the matrix and the viewer have in common.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/result.h"

namespace gnomon {

// What fills a template, or one repetition of a section.
struct TemplateData {
  std::map<std::string, std::string> texts{};
  std::map<std::string, std::vector<TemplateData>> sections{};
};

// A small part of Mustache. {{name}} is a text, always escaped, so that it stays text in an element
// and in a quoted attribute. {{#name}}...{{/name}} is repeated for each item of a section, and sees
// only that item. {{>file}} is a template in conformance/tools/web, and {{&file}} is a file from
// there as it stands. An unknown name throws std::out_of_range.
std::string FillTemplate(std::string_view html, const TemplateData& data);

using TemplateItems = std::vector<TemplateData>;

// A section that shows {{text}} once, or is left out if there is none.
TemplateItems IfAny(const std::string& text);

TemplateItems Each(const std::vector<std::string>& texts);

// For inspector.html: the colours of pictures.h.
TemplateData Palette();

// Whether the case is shown in full, and not only listed.
bool HasArticle(const CaseResult& result);

// For listing.html: lines of fields between tabs, which take far less room and time than as many
// rows of a table. A last field that repeats the one above is a ditto mark.
class Listing {
 public:
  void Add(const std::vector<std::string>& fields, const std::string& last);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string last_;
};

}  // namespace gnomon
