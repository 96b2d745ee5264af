#include "conformance/tools/deqp/qpa_log.h"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <fstream>
#include <pugixml.hpp>
#include <sstream>
#include <system_error>
#include <utility>

#include "conformance/tools/report/ledger.h"
#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::string_view kOpening = "#sessionInfo releaseName gnomon\n#beginSession\n";

InputError CannotWrite(const std::filesystem::path& path, int error) {
  return InputError{
      fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(error))};
}

}  // namespace

void QpaLog::RequireReplaceable(const std::filesystem::path& path) {
  if (std::error_code absent; !is_regular_file(path, absent) || is_empty(path)) return;
  std::string start(kOpening.size(), ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != kOpening) throw InTheWay(path);
}

QpaLog::QpaLog(std::filesystem::path path) : path_(std::move(path)) {
  RequireReplaceable(path_);
  file_.Reset(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file_.open()) throw CannotWrite(path_, errno);
  if (is_regular_file(path_)) {
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError(path_.string() + ": another gnomon is writing here; give another name");
    }
    resize_file(path_, 0);
  }
  Append(std::string(kOpening));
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
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t count = write(file_.number(), rest.data(), rest.size());
    if (count < 0) {
      const int error = errno;
      std::error_code not_a_file;
      resize_file(path_, whole_bytes_, not_a_file);  // Half a block is no XML.
      throw CannotWrite(path_, error);
    }
    rest.remove_prefix(count);
  }
  whole_bytes_ += text.size();
}

}  // namespace gnomon
