// What the bytes of a DLL say of its build.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gnomon::windows {

// Eight hexadecimal digits that tell one set of files from another.
std::string Fingerprint(std::span<const std::string> files);

// Such as "2.6.0" or "v2.7-12-g1a2b3c4", or empty. No call gives DXVK's version and its resources
// claim to be Windows', but it logs "DXVK: " and the version, and GCC keeps the two together.
std::string DxvkVersionIn(std::string_view file);

}  // namespace gnomon::windows
