#include <iostream>

#include "conformance/cli/pixel_option.h"
#include "conformance/cli/triage_subject.h"
#include "conformance/device/identity.h"
#include "conformance/report/text.h"
#include "conformance/triage/explanation_text.h"

namespace gnomon {

ExitStatus ExplainCommand(const ExplainOptions& options) {
  const Subject subject = LoadSubject(options.subject);
  std::optional<PixelPlace> place;
  if (!options.pixel.empty()) {
    const Pixel pixel = ParsePixel("--pixel", options.pixel);
    RequireInside("--pixel", pixel, subject.frame.target);
    place = {pixel.x, pixel.y};
  }
  const OpenedDevice opened = Open(options.subject.device);
  const DeviceUnderTest device = subject.On(opened);
  const std::optional<Outcome> outcome = FirstOutcome(subject, device);
  if (!outcome) return ExitStatus::kNothingJudged;

  std::cout << "Case:        " << PrintableLine(subject.name) << '\n'
            << "Device:      " << PrintableLine(Identity(opened.client->info())) << '\n';
  if (subject.fault.rewrite) std::cout << "Injected:    " << subject.Injected() << '\n';
  std::cout << "Verdict:     " << NameOf(outcome->verdict) << (outcome->detail.empty() ? "" : ": ")
            << PrintableLine(outcome->detail) << '\n'
            << std::flush;
  std::cout << ExplanationText(subject.frame, Explain(subject.frame, *outcome, device, place));
  return IsDeviceFailure(outcome->verdict) ? ExitStatus::kFailure : ExitStatus::kSuccess;
}

}  // namespace gnomon
