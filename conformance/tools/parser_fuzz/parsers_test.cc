#include "conformance/tools/parser_fuzz/parsers.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// A seed that is refused would leave the fuzzer at the parser's first check.
TEST(ParserFuzz, EachParserTakesAllItsSeedsAndRefusesRubbish) {
  for (const Parser& parser : Parsers()) {
    SCOPED_TRACE(parser.name);
    const std::vector<std::string> seeds = parser.seeds();
    EXPECT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) EXPECT_NO_THROW(parser.exercise(seed)) << seed;
    EXPECT_THROW(parser.exercise("\x01 rubbish \xff"), InputError);
  }
}

}  // namespace
}  // namespace gnomon
