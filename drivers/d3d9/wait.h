#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace gnomon::d3d9 {

// Handles the thread's window messages until `done`. After `limit` it throws "waited N s for WHAT".
void WaitFor(const std::string& what, std::chrono::seconds limit,
             const std::function<bool()>& done);

}  // namespace gnomon::d3d9
