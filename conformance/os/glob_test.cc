#include "conformance/os/glob.h"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

namespace gnomon {
namespace {

TEST(Glob, AgreesWithFnmatch) {
  constexpr std::array kGlobParts{"a",    "b",     ".",     "1",     "*",    "*",    "?",
                                  "[ab]", "[!a]",  "[^.1]", "[a-b]", "[]a]", "[a-]", "[[:digit:]b]",
                                  "\\*",  "[\\]]", "]",     "-",     "/"};
  constexpr std::string_view kLetters = "aabb.1*]-/";
  std::mt19937 random(1);
  int matches = 0;
  for (int i = 0; i < 50'000; ++i) {
    std::string glob;
    std::string name;
    for (auto n = random() % 5; n > 0; --n) glob += kGlobParts[random() % kGlobParts.size()];
    for (auto n = random() % 5; n > 0; --n) name += kLetters[random() % kLetters.size()];
    const bool expected = fnmatch(glob.c_str(), name.c_str(), 0) == 0;
    ASSERT_EQ(GlobMatches(glob, name), expected) << glob << " against " << name;
    matches += expected ? 1 : 0;
  }
  EXPECT_GT(matches, 2000);
}

TEST(Glob, ABracketThatIsNotClosedIsACharacter) {
  EXPECT_TRUE(GlobMatches("a[b*", "a[bc"));
  EXPECT_FALSE(GlobMatches("a[b", "ab"));
  EXPECT_FALSE(GlobMatches("[", "a"));
  EXPECT_FALSE(GlobMatches("[!", "a"));
  EXPECT_FALSE(GlobMatches("[[:nothing:]]", "a"));
}

TEST(Glob, ManyStarsTakeNoTime) {
  std::string glob;
  for (int i = 0; i < 100; ++i) glob += "*a";
  EXPECT_FALSE(GlobMatches(glob + "b", std::string(1000, 'a')));
}

}  // namespace
}  // namespace gnomon
