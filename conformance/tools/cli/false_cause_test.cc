// What a report says of a real device's bug is true, and its command repeats the failure.
#include "conformance/tools/cli/farm_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;
using testing::Not;

struct RealBug {
  const char* name;
  const char* driver;
  const char* cause;
  const char* condition;
};

class RealBugs : public FarmTest, public testing::WithParamInterface<RealBug> {};

TEST_P(RealBugs, ReduceGivesTheKnownCauseAndNamesNoListedFault) {
  const RealBug& bug = GetParam();
  // So that a busy machine finds the same.
  ASSERT_EQ(Gnomon({"reduce", bug.name, "--driver", bug.driver, "--diagnosis-seconds", "1000"}), 0)
      << err;
  EXPECT_THAT(out, testing::ContainsRegex(std::string("Known cause: [^\n]*") + bug.cause));
  EXPECT_THAT(out, HasSubstr(bug.condition));
  EXPECT_THAT(out, HasSubstr("Trigger: "));
  EXPECT_THAT(out, Not(HasSubstr("(F")));

  EXPECT_EQ(Gnomon({"run", "gnomon-reduced/frame.json", "--driver", bug.driver, "--no-diagnosis"}),
            1);
  EXPECT_EQ(Gnomon({"reduce", "gnomon-reduced/frame.json", "--driver", bug.driver}), 2)
      << "it would replace its input";
}

INSTANTIATE_TEST_SUITE_P(Devices, RealBugs,
                         testing::Values(RealBug{"depth.bias.constant.float_size", "gl:zink",
                                                 "doubled", "8x8, d32fs8\n"},
                                         RealBug{"depth.bounds.initial", "osmesa:softpipe",
                                                 "initial depth bounds", "depth.bounds_test=true"},
                                         RealBug{"depth.clamp.near", "osmesa:softpipe",
                                                 "not clamped", "depth.clamp=true"},
                                         RealBug{"geometry.w_near_zero.oblique.right",
                                                 "vulkan:swiftshader", "overflow", "e-09)"}));

using Reports = FarmTest;

TEST_F(Reports, RepeatTheVariablesThatChoseTheDeviceAndNoOthers) {
  const std::string variables = "GALLIUM_DRIVER=softpipe MESA_TOKEN=s3cret VK_PASSWORD=s3cret ";
  EXPECT_EQ(
      Shell(variables + ShellCommand({program, "run", "depth.clamp.near", "--driver", "osmesa"})),
      1);
  EXPECT_EQ(Results().at("environment").at("GALLIUM_DRIVER"), "softpipe");
  EXPECT_EQ(Shell(Column("command").at(0)), 1) << out << err;

  ASSERT_EQ(Shell(variables +
                  ShellCommand({program, "reduce", "depth.clamp.near", "--driver", "osmesa"})),
            0);
  const std::size_t start = out.find("```sh\n") + 6;
  const std::string command = out.substr(start, out.find('\n', start) - start);
  EXPECT_EQ(
      Shell("cd gnomon-reduced && PATH=" + ShellCommand({GNOMON_BINARY_DIR}) + ":$PATH " + command),
      1)
      << command << err;

  EXPECT_EQ(
      Shell(variables + ShellCommand({program, "--driver", "osmesa", "--deqp-case=depth.clamp.near",
                                      "--deqp-log-filename=log.qpa"})),
      1);
  EXPECT_THAT(Contents("log.qpa"), HasSubstr("GALLIUM_DRIVER=softpipe"));
  for (const auto& [name, bytes] : FilesIn(scratch.path())) {
    EXPECT_THAT(bytes, Not(HasSubstr("s3cret"))) << name;
  }
}

}  // namespace
}  // namespace gnomon
