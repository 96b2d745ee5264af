#include <gmock/gmock.h>

#include <algorithm>

#include "conformance/run/goldens/test_support.h"
#include "conformance/tools/runner/leaks.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// Case N clears the stencil to N. One process has drawn them all.
class Leaks : public testing::Test {
 protected:
  // `fails` is asked for each frame, once `drawn` ends with it.
  Retrial RetryWhere(const std::function<bool()>& fails, double seconds = 1e6) {
    const auto replay = [&](const Frame& frame) {
      DriverReply reply{.captures = Rasterize(frame)};
      drawn.push_back(reply.captures.at(0).stencil.at(0, 0));
      if (fails()) ++reply.captures.at(0).stencil.at(0, 0);
      return reply;
    };
    const auto renew = [&] {
      drawn.clear();
      ++renewals;
    };
    const auto make = [](std::size_t index) {
      return Case{.build = [=] { return ClearedFrame(static_cast<std::uint8_t>(index)); }};
    };
    const auto command_of = [](const auto& indices) { return testing::PrintToString(indices); };
    return Retry(results, {{OracleProfile(), replay}, renew, make, command_of, seconds});
  }

  void SetUp() override {
    for (std::size_t i = 0; i < 200; ++i) {
      results.push_back({.name = std::to_string(i), .index = i, .process = 1});
    }
    results[190].verdict = Verdict::kFail;
  }

  bool Drew(int number) const { return std::ranges::count(drawn, number) > 0; }

  std::vector<CaseResult> results;
  std::vector<int> drawn;
  int renewals = 0;
};

TEST_F(Leaks, AFailureThatAFreshDeviceRepeatsIsItsOwn) {
  const Retrial retrial = RetryWhere([&] { return drawn.back() == 190; });
  EXPECT_THAT(retrial.settled, IsEmpty());
  EXPECT_THAT(retrial.sentences, IsEmpty());
  EXPECT_THAT(results[190].diagnosis, IsEmpty());
}

TEST_F(Leaks, ACauseIsFoundWhereverItLiesInFewTrials) {
  for (const int cause : {0, 1, 77, 188, 189}) {
    renewals = 0;
    const Retrial retrial = RetryWhere([&] { return drawn.back() == 190 && Drew(cause); });
    EXPECT_THAT(retrial.settled, ElementsAre("190"));
    EXPECT_THAT(results[190].diagnosis, ElementsAre("State leaked from " + std::to_string(cause)));
    EXPECT_EQ(results[190].command, "{ " + std::to_string(cause) + ", 190 }");
    EXPECT_LT(renewals, 30);
  }
}

TEST_F(Leaks, CausesThatActOnlyTogetherAreAllFound) {
  RetryWhere([&] { return drawn.back() == 190 && Drew(3) && Drew(4) && Drew(150); });
  EXPECT_EQ(results[190].command, "{ 3, 4, 150, 190 }");
}

TEST_F(Leaks, OnlyTheSameProcessCanHaveLeaked) {
  results[100].process = 2;
  RetryWhere([&] { return drawn.back() == 190 && (Drew(20) || Drew(100)); });
  EXPECT_EQ(results[190].command, "{ 20, 190 }");
}

TEST_F(Leaks, FailuresWithOneCauseAreSaidTogether) {
  results[195].verdict = Verdict::kFail;
  EXPECT_THAT(RetryWhere([&] { return drawn.back() >= 190 && Drew(9); }).sentences,
              ElementsAre("State leaked from 9. Failed, but passed alone: 190, 195",
                          "To repeat it: { 9, 190 }"));
  EXPECT_EQ(results[195].command, "{ 9, 195 }");
}

TEST_F(Leaks, AFlakyDeviceIsNotCalledLeaky) {
  for (const int period : {2, 3, 1000}) {
    int times = 0;
    RetryWhere([&] { return drawn.back() == 190 && ++times % period == 0; });
    EXPECT_THAT(std::exchange(results[190].diagnosis, {}), ElementsAre(StartsWith("Flaky")));
    EXPECT_EQ(results[190].command, "");
  }
}

TEST_F(Leaks, WhatThereWasNoTimeForIsSaid) {
  EXPECT_THAT(RetryWhere([] { return false; }, /*seconds=*/0).sentences,
              ElementsAre(HasSubstr("1 of 1 failures were not checked")));
}

}  // namespace
}  // namespace gnomon
