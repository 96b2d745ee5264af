// A fault is a rewrite of a Frame: a sound device that is given the rewritten frame behaves as a
// faulty one does on the original. So no rasterizer or driver holds any code for faults.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

struct Fault {
  std::string name{};
  std::string description{};  // Of the wrong behaviour: a sentence without its full stop.
  // Valid frames give valid frames, with the same captures asked for.
  std::function<Frame(const Frame&)> rewrite{};
  std::string approximation{};  // How the rewrite falls short of the real fault, if it does.
};

// F1, F2 and so on: models of the bugs of drivers, translation layers and engines.
const std::vector<Fault>& ListedFaults();

// A listed fault or a generated one. Throws InputError.
Fault FaultNamed(std::string_view name);

}  // namespace gnomon
