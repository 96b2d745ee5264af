#include "drivers/windows/dll_file.h"

#include <gtest/gtest.h>

#include <vector>

namespace gnomon::windows {
namespace {

using namespace std::string_view_literals;
using Files = std::vector<std::string>;

// The values are those of FNV's test suite.
TEST(DllFile, TheFingerprintCoversEveryFile) {
  EXPECT_EQ(Fingerprint(Files{}), "811c9dc5");
  EXPECT_EQ(Fingerprint(Files{"foo", "bar"}), "bf9cf968");
}

TEST(DllFile, DxvksVersionFollowsItsLabel) {
  EXPECT_EQ(DxvkVersionIn("Game: \0DXVK: \0002.6.0\0Build: \0"sv), "2.6.0");
  EXPECT_EQ(DxvkVersionIn("\0DXVK: \0\0\0v2.7-12-g1a2b3c4+\0"sv), "v2.7-12-g1a2b3c4+");
}

TEST(DllFile, OtherTextIsNoVersion) {
  for (const std::string_view file :
       {""sv, "2.6.0"sv, "\0DXVK: \0"sv, "\0DXVK: \0v\0"sv, "\0DXVK: \0Build: \0"sv,
        "\0DXVK: \0002\xff\0"sv, "\0DXVK: 12 threads\0"sv}) {
    EXPECT_EQ(DxvkVersionIn(file), "");
  }
}

}  // namespace
}  // namespace gnomon::windows
