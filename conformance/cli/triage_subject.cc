#include "conformance/cli/triage_subject.h"

#include <fmt/core.h>

#include <iostream>

#include "conformance/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {

std::string Subject::Injected() const {
  return fault.rewrite ? fault.name + ": " + fault.description : "";
}

DeviceUnderTest Subject::On(const OpenedDevice& device) const {
  DriverClient* client = device.client.get();
  return {.profile = client->info().profile,
          .replay = [client](const Frame& sent) { return client->Run(sent); },
          .fault = fault.rewrite};
}

Subject LoadSubject(const SubjectOptions& options) {
  const Selection selection = Select(StoredCases(), {options.name});
  const std::size_t count = selection.stored.size() + selection.files.size();
  if (count != 1) {
    throw InputError(fmt::format("\"{}\" matches {} cases; name one", options.name, count));
  }
  const Case& only = selection.files.empty() ? selection.stored.front() : selection.files.front();
  return {only.name, BuildFrame(only),
          options.inject.empty() ? Fault{} : FaultNamed(options.inject)};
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
