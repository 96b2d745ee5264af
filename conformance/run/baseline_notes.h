// What a baseline keeps beyond deqp-runner's format, in comments of the form "# gnomon.KEY: VALUE".
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/signature.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

bool IsNote(std::string_view line);

class BaselineNotes {
 public:
  // The line is a note. Throws InputError with the cause.
  void Read(std::string_view line);
  std::vector<std::string> Lines() const;

  // Notes that do not list their cases are taken to have seen all.
  bool ListsCases() const { return seen_.has_value(); }
  bool HasSeen(const std::string& name) const;
  void See(const std::string& name);

  // A sentence for each way in which the device is judged less closely than the recorded one.
  std::vector<std::string> Losses(const DeviceProfile& profile) const;
  void Record(const DeviceProfile& profile);

  std::map<std::string, Signature> signatures;

 private:
  std::optional<std::set<std::string>> seen_;  // Hashes of names, since thousands of cases pass.
  int subpixel_bits_ = 0;
  bool depth_judged_ = false;
};

}  // namespace gnomon
