#pragma once

#include <map>
#include <memory>
#include <string>

#include "conformance/run/device/child_process.h"

namespace gnomon {

// An X server without a screen, which only this user can reach and which dies with this process.
class VirtualDisplay {
 public:
  // Throws the reason if Xvfb does not start.
  VirtualDisplay();
  ~VirtualDisplay();

  // What a client needs in its environment.
  std::map<std::string, std::string> Variables() const;

 private:
  Descriptor authority_;
  std::unique_ptr<ChildProcess> server_;
  std::string name_;
};

}  // namespace gnomon
