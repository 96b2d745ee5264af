// What a baseline keeps beyond deqp-runner's format, in comments of the form "# gnomon.KEY: VALUE".
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/result.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// The wrong pixels of each kind of plane and Mismatch::pattern. An error of the API is
// {"error:HASH", 1}.
using Signature = std::map<std::string, std::int64_t>;

// Empty unless the verdict is fail or warn. Planes that only warn beside a failure are left out.
Signature SignatureOf(const CaseResult& result);

// Whether the same planes are wrong, in about as many pixels.
bool AreAlike(const Signature& a, const Signature& b);

// Such as "color=512 stencil:255=1024".
std::string SignatureText(const Signature& signature);
std::optional<Signature> ParseSignature(std::string_view text);

bool IsNote(std::string_view line);

class BaselineNotes {
 public:
  // The line is a note. Throws InputError with the cause.
  void Read(std::string_view line);
  std::vector<std::string> Lines() const;

  // Version 0.1.0 listed none. Its files have seen its own stored cases, and any file of the
  // user's.
  bool ListsCases() const { return seen_.has_value(); }
  bool HasSeen(const CaseResult& result) const;
  void SeeFirstRelease();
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
