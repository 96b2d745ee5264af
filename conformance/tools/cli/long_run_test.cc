// What a run does when its device or its user gives up.
#include <pugixml.hpp>

#include "conformance/tools/cli/farm_test.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LongRun : public FarmTest {
 protected:
  // A frame that passes, so many that hang, and another that passes.
  Words Hanging(int hangs) {
    Words arguments = Scripted({"a"}, {"--timeout", "2"});
    for (int i = 0; i < hangs; ++i) {
      arguments.push_back("hang" + std::to_string(i) + ".json");
      scratch.Write(arguments.back(), Contents(FrameFile("hang")));
    }
    arguments.push_back(FrameFile("z"));
    return arguments;
  }
};

TEST_F(LongRun, ALostDeviceCostsOneCase) {
  EXPECT_EQ(Gnomon(Scripted({"a", "lose", "b", "c"})), 1);
  EXPECT_THAT(Column("verdict"), ElementsAre("pass", "fail", "pass", "pass"));
}

TEST_F(LongRun, ADriverThatKeepsHangingEndsItWithItsResultsKept) {
  Words arguments = Hanging(9);
  arguments.insert(arguments.end(), {"--baseline", "b.txt", "--update-baseline"});
  EXPECT_EQ(Gnomon(arguments), 1);
  EXPECT_THAT(out, HasSubstr("stopped by a driver that kept hanging after 6 of 11 cases"));
  EXPECT_THAT(Column("verdict"),
              ElementsAre("pass", "timeout", "timeout", "timeout", "timeout", "timeout"));
  EXPECT_EQ(Results().at("scope").at("ending"), "hanging");
  EXPECT_FALSE(exists(scratch.path() / "b.txt"));
}

TEST_F(LongRun, HangsThatTheBaselineExpectsDoNotEndIt) {
  Words arguments = Hanging(5);
  scratch.Write("b.txt", "hang0.json,Timeout\n");
  arguments.insert(arguments.end(), {"--baseline", "b.txt"});
  EXPECT_EQ(Gnomon(arguments), 1);
  EXPECT_EQ(Column("verdict").size(), 7);
}

TEST_F(LongRun, TheFirstSignalEndsADiagnosisAndKeepsTheResults) {
  std::string lights;
  for (int i = 0; i < 150; ++i) {
    lights += std::string(i == 0 ? "" : ",") + R"({"type": "point", "position": [)" +
              std::to_string(i % 30 - 15) + ", 9, 1]}";
  }
  scratch.Write("lights.json", R"({"size": [128, 128], "lights": [)" + lights + R"(], "objects": [
      {"shape": "sheet", "scale": 20, "casts_shadow": false}, {"shape": "box", "translate": [0, 1, 0]}]})");
  // The results are saved just before the diagnosis starts.
  EXPECT_EQ(Shell("{ " +
                  ShellCommand(
                      {program, "run", "lights.json", "--driver", "reference", "--inject", "F3"}) +
                  " & until test -e gnomon-out/results.json || ! kill -0 $!; do sleep 0.01; done; "
                  "sleep 0.2; kill $!; wait $!; }"),
            143);
  EXPECT_THAT(out, HasSubstr("The diagnosis was interrupted"));
  EXPECT_THAT(Column("verdict"), ElementsAre("fail"));
}

TEST_F(LongRun, JunitsTextGivesTheReasonOfAnUnexpectedPass) {
  scratch.Write("b.txt", "a.json,Fail\n");
  EXPECT_EQ(Gnomon(Scripted({"a"}, {"--baseline", "b.txt"})), 1);
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_string(Contents("gnomon-out/junit.xml").c_str()));
  EXPECT_THAT(junit.select_node("//failure").node().text().get(),
              testing::StartsWith("pass, the baseline expects Fail\n"));
}

TEST_F(LongRun, DeqpRunnerSeesWhatTheDriverPrintsAsItEnds) {
  EXPECT_EQ(Gnomon({"--driver-command", scripted + "; echo 'ERROR: LeakSanitizer' >&2",
                    "--deqp-case=" + FirstStoredCase(), "--deqp-log-filename=log.qpa"}),
            0);
  EXPECT_THAT(err, HasSubstr("ERROR: LeakSanitizer"));
}

}  // namespace
}  // namespace gnomon
