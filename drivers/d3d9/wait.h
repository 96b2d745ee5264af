#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

namespace gnomon::d3d9 {

// Handles the thread's window messages until `done`. False if `limit` passes first.
bool HappensWithin(std::chrono::seconds limit, const std::function<bool()>& done);

// Likewise, but throws "waited N s for WHAT".
template <class Error = std::runtime_error>
void WaitFor(const std::string& what, std::chrono::seconds limit,
             const std::function<bool()>& done) {
  if (!HappensWithin(limit, done))
    throw Error("waited " + std::to_string(limit.count()) + " s for " + what);
}

}  // namespace gnomon::d3d9
