#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "conformance/tools/cli/farm_test.h"

namespace gnomon {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class RunCommand : public FarmTest {
 protected:
  // Runs one frame for each order on scripted_driver.
  int RunScripted(const Words& orders, const Words& options = {}, const std::string& device = "") {
    Words arguments{"run", "--driver-command", scripted + device};
    for (const std::string& order : orders) arguments.push_back(FrameFile(order));
    arguments.insert(arguments.end(), options.begin(), options.end());
    return Gnomon(arguments);
  }
};

TEST_F(RunCommand, JudgesASceneOnARealDeviceByDefault) {
  scratch.Write("box.json", kBoxScene);
  EXPECT_EQ(Gnomon({"run", "box.json"}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("1 case: 1 pass"));
  EXPECT_THAT(out, testing::EndsWith("/gnomon-out/index.html\n"));
  EXPECT_EQ(Results().at("version"), 1);
  EXPECT_NE(Results().at("device").at("name"), "reference");
}

TEST_F(RunCommand, SkipsWhenThereIsNoDeviceButTheReference) {
  RemoveRealDrivers();
  EXPECT_EQ(Gnomon({"run"}), 125);
  EXPECT_THAT(err, HasSubstr("no device"));
  EXPECT_EQ(Gnomon({"run", "--driver", "osmesa"}), 125);
  EXPECT_FALSE(exists(scratch.path() / "gnomon-out"));
}

TEST_F(RunCommand, SkipsWhenEveryCaseIsUnsupported) {
  EXPECT_EQ(RunScripted({"a", "b"}, {}, " --device tiny"), 125);
  EXPECT_THAT(Column("verdict"), ElementsAre("unsupported", "unsupported"));
}

TEST_F(RunCommand, ShowsAFailureInTheTerminalAndInEveryFile) {
  EXPECT_EQ(RunScripted({"scribble"}), 1);
  EXPECT_THAT(out, HasSubstr("fail scribble.json\n"));
  EXPECT_THAT(out, HasSubstr("  capture \"end\", stencil: 4 wrong pixels; the first, (3, 1), is 9; "
                             "permitted: 1\n"));
  EXPECT_THAT(out + err, Not(testing::ContainsRegex("[\x1b\r]")));

  const json mismatches = Results().at("cases").at(0).at("mismatches");
  ASSERT_EQ(mismatches.size(), 3);
  for (const json& mismatch : mismatches) {
    for (const char* view : {"expected", "actual", "difference"}) {
      const std::string path = mismatch.at("images").at(view);
      EXPECT_THAT(Contents("gnomon-out/" + path), testing::StartsWith("\x89PNG"));
      EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("src=\"" + path + "\""));
    }
  }
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("told to scribble"));
}

TEST_F(RunCommand, GivesACommandThatRepeatsTheCaseAndLeavesTheReport) {
  EXPECT_EQ(RunScripted({"a", "scribble"}), 1);
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_string(Contents("gnomon-out/junit.xml").c_str()));
  const std::string text = junit.select_node("//failure").node().text().get();
  EXPECT_EQ(Shell(text.substr(text.rfind('\n') + 1)), 1);
  EXPECT_EQ(Results("gnomon-repeat").at("cases").at(0).at("name"), "scribble.json");
  EXPECT_THAT(Column("verdict"), ElementsAre("pass", "fail"));
}

TEST_F(RunCommand, ACrashAHangAndAnErrorCostOneCaseEach) {
  EXPECT_EQ(RunScripted({"crash", "a", "hang", "b", "error", "c"}, {"--timeout", "3"}), 1);
  EXPECT_THAT(Column("verdict"), ElementsAre("crash", "pass", "timeout", "pass", "fail", "pass"));
  EXPECT_THAT(out, HasSubstr("fail error.json\n  "));
  EXPECT_THAT(out, HasSubstr("OUT_OF_MEMORY"));
}

TEST_F(RunCommand, WhatADriverFindsUnsupportedIsNeitherAPassNorAFailure) {
  EXPECT_EQ(RunScripted({"decline", "a"}), 0);
  EXPECT_THAT(Column("verdict"), ElementsAre("unsupported", "pass"));
  EXPECT_EQ(Results().at("cases").at(0).at("detail"), "no focus");
}

TEST_F(RunCommand, AProblemWithAGoldenIsNotTheDevicesFailure) {
  const Words run{"run", FirstStoredCase(), "--driver", "reference", "--goldens", "g"};
  ExpectRefusal(run, "g: there is no such folder of goldens");
  create_directory(scratch.path() / "g");
  EXPECT_EQ(Gnomon(run), 2);
  EXPECT_THAT(out, HasSubstr("missing golden"));
  Gnomon({"goldens", "update", run[1], "--goldens", "g"});
  EXPECT_EQ(Gnomon(run), 0);

  for (const auto& [name, bytes] : FilesIn(scratch.path() / "g")) {
    if (name.ends_with(".png")) scratch.Write("g/" + name, "rubbish");
  }
  EXPECT_EQ(Gnomon(run), 2);
  EXPECT_THAT(out, HasSubstr("damaged PNG"));
  EXPECT_THAT(Column("verdict"), ElementsAre("error"));
}

TEST_F(RunCommand, TakesTheFrameThatAStoredCasePrints) {
  ASSERT_EQ(Gnomon({"frame", "ties.shared.long_edge"}), 0);
  scratch.Write("crack.json", out);
  EXPECT_EQ(Gnomon({"run", "crack.json", "--driver", "osmesa:llvmpipe"}), 0);
  EXPECT_EQ(Gnomon({"run", "crack.json", "--driver", "osmesa:softpipe"}), 1);
  EXPECT_THAT(out, HasSubstr("(29, 46)"));
  ExpectRefusal({"frame", "ties.*"}, "name one");
}

TEST_F(RunCommand, KeepsANewBaselineInANewOutputFolder) {
  EXPECT_EQ(Gnomon({"run", FirstStoredCase(), "--driver", "reference", "--out", "new", "--baseline",
                    "new/known.txt", "--update-baseline"}),
            0);
  EXPECT_TRUE(exists(scratch.path() / "new/known.txt"));
}

TEST_F(RunCommand, SaysThatAPipeCannotBeAScene) {
  EXPECT_EQ(Shell("echo {} | " + ShellCommand({program, "render", "/dev/stdin"})), 2);
  EXPECT_THAT(err, HasSubstr("is a pipe"));
}

TEST_F(RunCommand, WithABaselineOnlyChangesFail) {
  const Words options{"--baseline", "known.txt"};
  scratch.Write("known.txt", "scribble.json,Fail\r\nfixed.json,Fail\r\nskipped.json,Skip\r\n");
  EXPECT_EQ(RunScripted({"a", "scribble"}, options), 0);
  EXPECT_THAT(out, Not(HasSubstr("scribble.json")));
  EXPECT_EQ(RunScripted({"a", "scribble"}, {"--baseline", "known.txt", "--verbose"}), 0);
  EXPECT_THAT(out, HasSubstr("fail scribble.json (as in the baseline)"));
  EXPECT_EQ(RunScripted({"scribble", "error"}, options), 1);
  EXPECT_EQ(RunScripted({"fixed"}, options), 1);
  EXPECT_THAT(out, HasSubstr("pass fixed.json (the baseline expects Fail)"));
  EXPECT_EQ(RunScripted({"a"}, options, " --device tiny"), 1);
  EXPECT_EQ(RunScripted({"skipped"}, options, " --device tiny"), 125);
}

TEST_F(RunCommand, WritesAndUpdatesABaseline) {
  const Words options{"--baseline", "known.txt", "--update-baseline"};
  EXPECT_EQ(RunScripted({"a", "scribble"}, options), 0);
  EXPECT_THAT(out, HasSubstr("Updated: known.txt (new)\n"));
  EXPECT_THAT(out, Not(HasSubstr("baseline expects")));
  EXPECT_THAT(Contents("known.txt"), testing::StartsWith("scribble.json,Fail\n\n# gnomon."));
  scratch.Write("known.txt", "# Mine.\nother,Skip\na.json,Fail\n");
  EXPECT_EQ(RunScripted({"a", "crash"}, options), 0);
  EXPECT_THAT(out, HasSubstr("Updated: known.txt (2 changed)\n"));
  EXPECT_THAT(Contents("known.txt"),
              testing::StartsWith("# Mine.\nother,Skip\n\ncrash.json,Crash\n\n# gnomon."));
}

TEST_F(RunCommand, RefusesABadBaselineBeforeTheWork) {
  scratch.Write("notes.txt", "# Notes\nBuy milk\n");
  ExpectRefusal({"run", "--baseline", "absent.txt"}, "absent.txt");
  ExpectRefusal({"run", "--baseline", "notes.txt", "--update-baseline"}, "notes.txt:2");
  ExpectRefusal({"run", "--baseline", "no/b.txt", "--update-baseline"}, "cannot write");
}

TEST_F(RunCommand, LeavesNothingOfAnEarlierRun) {
  EXPECT_EQ(RunScripted({"scribble"}), 1);
  scratch.Write("gnomon-out/notes.txt", "mine");
  EXPECT_EQ(RunScripted({"a"}), 0);
  EXPECT_THAT(FilesIn(scratch.path() / "gnomon-out"),
              ElementsAre(Key(".gnomon-files"), Key("index.html"), Key("junit.xml"),
                          Key("notes.txt"), Key("results.json")));
}

TEST_F(RunCommand, RefusesAnUnusableFolderBeforeItStartsTheDriver) {
  scratch.Write("index.html", "my site");
  ExpectRefusal({"run", "--driver-command", "touch started", "--out", "."}, "index.html: is in");
  ExpectRefusal({"run", "--driver-command", "touch started", "--out", "index.html/a"},
                "cannot make");
}

}  // namespace
}  // namespace gnomon
