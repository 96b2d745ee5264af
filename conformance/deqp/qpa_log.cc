#include "conformance/deqp/qpa_log.h"

#include <fmt/format.h>

#include <cerrno>
#include <pugixml.hpp>
#include <sstream>
#include <system_error>
#include <utility>

#include "conformance/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {

QpaLog::QpaLog(std::filesystem::path path)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  Append("#sessionInfo releaseName gnomon\n#beginSession\n");
}

// Each text is one line, so that none of a driver's can start like a marker.
void QpaLog::Add(const std::string& name, const DeqpResult& result) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("TestCaseResult");
  root.append_attribute("Version") = "0.3.4";
  root.append_attribute("CasePath") = name.c_str();
  root.append_attribute("CaseType") = "SelfValidate";
  for (const std::string& text : result.texts) {
    if (!text.empty()) root.append_child("Text").text() = PrintableLine(text).c_str();
  }
  pugi::xml_node ending = root.append_child("Result");
  ending.append_attribute("StatusCode") = result.status.c_str();
  ending.text() = PrintableLine(result.reason).c_str();

  std::ostringstream xml;
  root.print(xml, " ");
  Append(fmt::format(
      "#beginTestCaseResult {}\n<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}#endTestCaseResult\n",
      name, xml.str()));
}

void QpaLog::End() { Append("#endSession\n"); }

void QpaLog::Append(const std::string& text) {
  if (file_ << text << std::flush) return;
  throw InputError(
      fmt::format("{}: cannot write: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace gnomon
