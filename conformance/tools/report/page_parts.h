// What the report, the matrix and the viewer have in common.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/result.h"
#include "conformance/tools/report/html_template.h"

namespace gnomon {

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
