#include <iostream>
#include <memory>

#include "conformance/run/device/identity.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/cli/subject.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/triage/explanation.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

struct ExplainArguments {
  std::string subject{};
  DeviceChoice device{};
  Fault fault{};
  std::string pixel{};  // X,Y
  std::string capture{};
};

Focus FocusOf(const ExplainArguments& arguments, const Frame& frame) {
  Focus focus{.capture = arguments.capture};
  const std::vector<const Capture*> captures = CapturesIn(frame);
  const std::vector<std::size_t> named = CapturesAsked(frame, focus);
  if (named.empty()) {
    throw InputError("--capture: the frame has none of that name; its last is " +
                     captures.back()->name);
  }
  if (arguments.pixel.empty()) return focus;
  const Pixel pixel = ParsePixel("--pixel", arguments.pixel);
  focus.pixel = {pixel.x, pixel.y};
  if (CapturesAsked(frame, focus).empty()) {
    const Rect last = BoundsOf(frame, *captures[named.back()]);
    RequireInside("--pixel", pixel, {last.width, last.height});
  }
  return focus;
}

ExitStatus ExplainSubject(const ExplainArguments& arguments) {
  const Subject subject = LoadSubject(arguments.subject);
  const Focus focus = FocusOf(arguments, subject.frame);
  const OpenedDevice opened = Open(arguments.device);
  const DeviceUnderTest device = UnderTest(opened, arguments.fault);
  const std::optional<Outcome> outcome = FirstOutcome(subject, device);
  if (!outcome) return ExitStatus::kNothingJudged;

  std::cout << "Case:        " << PrintableLine(subject.name) << '\n'
            << "Device:      " << PrintableLine(Identity(opened.client->info())) << '\n';
  if (arguments.fault.rewrite)
    std::cout << "Injected:    " << InjectedText(arguments.fault) << '\n';
  std::cout << "Verdict:     " << NameOf(subject.VerdictOf(*outcome))
            << (outcome->detail.empty() ? "" : ": ") << PrintableLine(outcome->detail) << '\n'
            << std::flush;
  std::cout << ExplanationText(subject.frame, Explain(subject.frame, *outcome, device, focus));
  return IsDeviceFailure(subject.VerdictOf(*outcome)) ? ExitStatus::kFailure : ExitStatus::kSuccess;
}

}  // namespace

Subcommand ExplainCommand() {
  const auto given = std::make_shared<ExplainArguments>();
  return {.name = "explain",
          .summary = "Find the first wrong command, and a pixel's history",
          .options = Joined(
              {{SubjectOption(given->subject)},
               DeviceOptions(given->device),
               {InjectOption(given->fault),
                TextOption("--pixel", given->pixel, "X,Y",
                           "Follow this pixel, from the top left; by default the first wrong one"),
                TextOption("--capture", given->capture, "NAME",
                           "Look only at this capture, such as end-s2 for sample 2")}}),
          .examples = {"gnomon explain world.box.z-fail --driver osmesa --inject F3",
                       "gnomon explain room.json --driver vulkan --pixel 120,80"},
          .notes = "Exit status: as for `gnomon run`.",
          .action = [given] { return ExplainSubject(*given); }};
}

}  // namespace gnomon
