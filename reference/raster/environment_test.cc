#include "reference/raster/environment.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdio>
#include <cstdlib>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Prints what the variables choose, and exits.
[[noreturn]] void Report(const std::string& simd, const char* threads) {
  setenv("GNOMON_SIMD", simd.c_str(), 1);
  setenv("GNOMON_THREADS", threads, 1);
  try {
    const RasterEnvironment& chosen = ApplyRasterEnvironment();
    const char* best = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
    std::fprintf(stderr, "<%s on %d>", chosen.plain ? "plain" : best, chosen.threads);
  } catch (const InputError& error) {
    std::fputs(error.what(), stderr);
  }
  std::_Exit(0);
}

// The variables are read once, so each check needs a new process.
void ExpectReport(const std::string& simd, const char* threads, const std::string& pattern) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(Report(simd, threads), testing::ExitedWithCode(0), pattern);
}

TEST(RasterEnvironment, ChoosesEachListedPath) {
  ASSERT_GE(SimdChoices().size(), 2U);
  for (const std::string& choice : SimdChoices()) {
    ExpectReport(choice, "7", "<" + choice + " on 7>");
  }
}

TEST(RasterEnvironment, RefusesWhatItCannotUse) {
  ExpectReport("MMX", "", "GNOMON_SIMD must be one of .*plain, not \"MMX\"");
  ExpectReport("", "-1", "GNOMON_THREADS must be from 0 .* not \"-1\"");
}

}  // namespace
}  // namespace gnomon
