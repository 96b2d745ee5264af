// The exact values of a wrong plane, for the report's inspector. web/values.js reads them.
#pragma once

#include <string>

#include "conformance/judge/finding.h"
#include "conformance/run/runner.h"

namespace gnomon {

// A script, because that is the only file whose contents a page on file:// may read. It leaves two
// texts on its own element, each a zlib stream in base 64. A merged report holds the scripts of
// older runs, which lack the second, so neither layout may change.
//
// `values` has the expected PlaneBytes, each less that of the pixel before; the actual ones, each
// less the expected one; and the marks.
//
// `permitted` has a count of allowances, the allowances, and for each pixel the number of its own
// in 1, 2 or 4 bytes. An allowance is what is permitted, measured from the expected value, so that
// a plane needs few. For depth it is two words: how far below, and how far above. For colour, each
// of those has a byte for each channel. For stencil it is 256 bits, one for each distance upwards.
// Words and the count have 32 bits, all numbers are little-endian, and all differences wrap.
std::string ValuesScript(const Finding& finding, const Evidence& evidence);

}  // namespace gnomon
