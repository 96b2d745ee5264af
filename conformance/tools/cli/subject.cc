#include "conformance/tools/cli/subject.h"

#include <fmt/format.h>

#include <iostream>

#include "conformance/run/data_folder.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {

Option SubjectOption(std::string& name) {
  return TextOption("case", name, "CASE", "A stored case, a scene, a model or a frame file")
      .Required()
      .Offering(StoredCaseNames);
}

Subject LoadSubject(const std::string& name) {
  const std::vector<Case> cases = Select(StoredCases(), {name});
  if (cases.size() != 1) {
    throw InputError(fmt::format("\"{}\" matches {} cases; name one", name, cases.size()));
  }
  const Case& only = cases.front();
  return {only.name, BuildFrame(only), only.tests_cracks};
}

std::optional<Outcome> FirstOutcome(const Subject& subject, const DeviceUnderTest& device) {
  Outcome outcome = Try(subject.frame, device);
  if (outcome.verdict == Verdict::kError) throw InputError(subject.name + ": " + outcome.detail);
  if (outcome.verdict != Verdict::kUnsupported) return outcome;
  std::cerr << PrintableLine("gnomon: " + subject.name + " is unsupported: " + outcome.detail)
            << '\n';
  return std::nullopt;
}

}  // namespace gnomon
