#include "conformance/triage/outcome.h"

#include <algorithm>
#include <utility>

#include "conformance/run/repeats.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

DriverReply Send(const Frame& frame, const DeviceUnderTest& device) {
  const auto refusal = [](std::string reason) {
    return DriverReply{DriverFailure{DriverFailure::Kind::kUnsupported, std::move(reason)}};
  };
  if (const auto reason = WhyUnsupported(frame, device.profile)) return refusal(*reason);
  if (!device.fault) return device.replay(frame);
  const Frame faulty = device.fault(frame);
  const auto reason = WhyUnsupported(faulty, device.profile);
  return reason ? refusal("with the injected fault, " + *reason) : device.replay(faulty);
}

// A command's place changes as a frame shrinks, while other numbers are error codes and signals.
std::string WithoutPlace(std::string message) {
  constexpr std::string_view kLead = "commands[";
  if (std::size_t at = message.find(kLead); at != std::string::npos) {
    at += kLead.size();
    message.erase(at, message.find_first_not_of("0123456789", at) - at);
  }
  return message;
}

}  // namespace

Outcome Try(const Frame& frame, const DeviceUnderTest& device) {
  DriverReply reply = Send(frame, device);
  Outcome outcome{.log = std::move(reply.log), .actual = std::move(reply.captures)};
  if (reply.failure) {
    outcome.verdict = VerdictOf(reply.failure->kind);
    outcome.detail = reply.failure->message;
    return outcome;
  }
  outcome.findings = Judge(frame, device.profile, outcome.actual).findings;
  if (outcome.findings.empty()) return outcome;

  outcome.expected = Rasterize(frame, {.depth_format = device.profile.depth_format});
  const Judgement of_oracle = Judge(frame, device.profile, outcome.expected);
  outcome.oracle_warns = !of_oracle.findings.empty();
  std::ranges::stable_partition(outcome.findings, &Finding::Fails);
  const Finding& first = outcome.findings.front();
  outcome.verdict = first.Fails() ? Verdict::kFail : Verdict::kWarn;
  outcome.detail =
      Describe(Mismatch{outcome.actual[first.capture].name, first.plane, first.wrong_pixels,
                        first.marginal_pixels, first.x, first.y, first.actual, first.permitted});
  if (first.Fails() && of_oracle.Fails()) {
    outcome.verdict = Verdict::kError;
    outcome.detail = "the judge does not permit the oracle's own captures";
  }
  return outcome;
}

bool FailsAlike(const Outcome& first, const Outcome& other) {
  if (first.verdict != other.verdict || first.DriverFailed() != other.DriverFailed()) return false;
  if (first.findings.empty()) return WithoutPlace(first.detail) == WithoutPlace(other.detail);
  return first.findings.front().plane == other.findings.front().plane &&
         (first.oracle_warns || !other.oracle_warns);
}

}  // namespace gnomon
