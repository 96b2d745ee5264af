// How a case fails, coarsely enough to stay the same from one build of a driver to the next.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "conformance/run/result.h"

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

}  // namespace gnomon
