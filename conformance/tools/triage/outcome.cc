#include "conformance/tools/triage/outcome.h"

#include <utility>

#include "conformance/run/repeats.h"

namespace gnomon {
namespace {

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

DriverReply Replay(const Frame& frame, const DeviceUnderTest& device) {
  const auto refusal = [](std::string reason) {
    return DriverReply{DriverFailure{DriverFailure::Kind::kUnsupported, std::move(reason)}};
  };
  if (const auto reason = WhyUnsupported(frame, device.profile)) return refusal(*reason);
  if (!device.fault) return device.replay(frame);
  const Frame faulty = device.fault(frame);
  const auto reason = WhyUnsupported(faulty, device.profile);
  return reason ? refusal("with the injected fault, " + *reason) : device.replay(faulty);
}

Outcome Try(const Frame& frame, const DeviceUnderTest& device) {
  DriverReply reply = Replay(frame, device);
  Assessment found = reply.failure
                         ? Assessment{VerdictOf(reply.failure->kind), reply.failure->message}
                         : Assess(frame, device.profile, reply.captures);
  found.permitted.clear();  // Only a report shows them, and outcomes are kept and copied.
  return {std::move(found), std::move(reply.log), std::move(reply.captures)};
}

bool FailsAlike(const Outcome& first, const Outcome& other, Likeness likeness) {
  if (first.verdict != other.verdict || first.DriverFailed() != other.DriverFailed()) return false;
  if (first.findings.empty()) return WithoutPlace(first.detail) == WithoutPlace(other.detail);
  return (likeness == Likeness::kAnyPlane ||
          first.findings.front().plane == other.findings.front().plane) &&
         (first.oracle_warns || !other.oracle_warns) && (!first.judgeable || other.judgeable);
}

}  // namespace gnomon
