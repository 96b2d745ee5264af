#include "conformance/os/quoting.h"

#include <gmock/gmock.h>

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(Quoting, BackslashesAreDoubledOnlyBeforeAQuote) {
  EXPECT_EQ(LineForWindowsProgram({R"(C:\a\b.exe)", R"(C:\a b\)", "", R"(a\"b c)", "5%"}),
            R"(C:\a\b.exe "C:\a b\\" "" "a\\"\""b c" "5%")");
}

TEST(Quoting, CmdExpandsAndSplitsNothing) {
  EXPECT_EQ(LineForCmd({"gnomon", "depth.*", "a&b", "%PATH%", R"(say "&")"}),
            R"(gnomon "depth.*" "a&b" ^%"PATH"^% "say "\^""&"\^")");
}

TEST(Quoting, CmdSetsWhatEnvWould) {
  EXPECT_EQ(LineForCmd({"env", "A=1 & 2", R"(B="&%)", "gnomon", "C=3"}),
            R"(set "A=1 & 2" && set ^"B=^"^&^%^" && gnomon "C=3")");
  EXPECT_EQ(LineForCmd({"env", "A=1"}), R"(set "A=1")");
}

TEST(Quoting, TheInnerEnvWinsAndAPathIsNoVariable) {
  const auto [command, variables] =
      WithoutEnv({"env", "A=1", "env", "A=b=c", R"(C:\x=y\d.exe)", "env"});
  EXPECT_THAT(command, ElementsAre(R"(C:\x=y\d.exe)", "env"));
  EXPECT_THAT(variables, ElementsAre(Pair("A", "b=c")));
}

}  // namespace
}  // namespace gnomon
