// What the files of listed faults share.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/faults/rewriter.h"

namespace gnomon {

// A rewrite that calls step(rewriter, command) for the commands of one kind, and keeps the others.
// Each frame gets its own copy of the step, which may therefore remember things.
template <class Kind, class Step>
std::function<Frame(const Frame&)> OnEach(Step step) {
  return [step = std::move(step)](const Frame& frame) {
    return Rewriter::Rewrite(frame, [own = step](Rewriter& r, const Command& command) mutable {
      if (const auto* mine = std::get_if<Kind>(&command)) {
        own(r, *mine);
      } else {
        r.Add(command);
      }
    });
  };
}

// A rewrite that changes each command of one kind.
template <class Kind>
std::function<Frame(const Frame&)> Changing(void (*change)(Kind&)) {
  return OnEach<Kind>([change](Rewriter& r, Kind command) {
    change(command);
    r.Add(command);
  });
}

// A rewrite that changes the state of each draw.
inline std::function<Frame(const Frame&)> OnState(void (*change)(State&)) {
  return OnEach<Draw>([change](Rewriter& r, const Draw& draw) {
    State state = r.asked();
    change(state);
    r.Add(state, draw);
  });
}

std::vector<Fault> FacingFaults();
std::vector<Fault> OperationFaults();
std::vector<Fault> DepthFaults();
std::vector<Fault> ClearFaults();
std::vector<Fault> StaleFaults();
std::vector<Fault> TriangleFaults();
std::vector<Fault> PassFaults();
std::vector<Fault> TransferFaults();
std::vector<Fault> SampleFaults();
std::vector<Fault> CoarseDepthFaults();
std::vector<Fault> MemoryFaults();

}  // namespace gnomon
