#include "conformance/tools/deqp/session.h"

#include <fmt/format.h>

#include <cerrno>
#include <pugixml.hpp>
#include <sstream>
#include <system_error>
#include <utility>

#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

InputError CannotWrite(const std::filesystem::path& path, int error) {
  return InputError{
      fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(error))};
}

}  // namespace

QpaLog::QpaLog(std::filesystem::path path) : path_(std::move(path)) {
  file_.rdbuf()->pubsetbuf(nullptr, 0);
  file_.open(path_, std::ios::binary | std::ios::app);
  if (!file_) throw CannotWrite(path_, errno);
  if (is_regular_file(path_)) {
    lock_ = Lock(path_);
    resize_file(path_, 0);
  }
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
  if (!(file_ << text)) {
    const int error = errno;
    std::error_code not_a_file;
    resize_file(path_, whole_bytes_, not_a_file);  // Half a block is no XML.
    throw CannotWrite(path_, error);
  }
  whole_bytes_ += text.size();
}

}  // namespace gnomon
