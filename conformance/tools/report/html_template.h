#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace gnomon
