#include "conformance/tools/cli/farm_test.h"

#include <algorithm>
#include <csignal>
#include <pugixml.hpp>

namespace gnomon {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

using Farm = FarmTest;

TEST_F(Farm, ShardsDealTheCasesInTurn) {
  const Words orders{"a", "b", "c", "d", "e"};
  EXPECT_EQ(Gnomon(Scripted(orders, {"--shard", "1/2"})), 0);
  EXPECT_THAT(Column("name"), ElementsAre("a.json", "c.json", "e.json"));
  EXPECT_EQ(Gnomon(Scripted(orders, {"--shard", "2/2", "--shuffle", "3"})), 0);
  EXPECT_THAT(Column("name"), testing::UnorderedElementsAre("b.json", "d.json"));
  EXPECT_EQ(Gnomon(Scripted(orders, {"--shard", "6/6"})), 125);
  EXPECT_THAT(out, HasSubstr("0 cases; shard 6/6"));
}

TEST_F(Farm, FailFastStopsAtTheFirstUnexpectedFailure) {
  scratch.Write("known.txt", "error.json,Fail\n");
  EXPECT_EQ(Gnomon(Scripted({"error", "a", "crash", "scribble", "b"},
                            {"--fail-fast", "--baseline", "known.txt"})),
            1);
  EXPECT_THAT(Column("verdict"), ElementsAre("fail", "pass", "crash"));
  EXPECT_THAT(out, HasSubstr("partial: stopped by --fail-fast after 3 of 5 cases"));
  EXPECT_FALSE(exists(scratch.path() / "gnomon-out/images"));
  ExpectRefusal({"report", "merge", "gnomon-out"}, "gnomon-out is partial");

  EXPECT_EQ(Gnomon(Scripted({"a", "scribble"}, {"--fail-fast"})), 1);
  EXPECT_EQ(Results().at("partial"), false);
  EXPECT_TRUE(exists(scratch.path() / "gnomon-out/images/scribble.json"));
}

TEST_F(Farm, AFlakyCaseFailsTheRunAndSaysSo) {
  EXPECT_EQ(Gnomon(Scripted({"flicker"})), 0);
  EXPECT_EQ(Gnomon(Scripted({"flicker", "a", "scribble"}, {"--repeat", "3"})), 1);
  EXPECT_THAT(Column("verdict"), ElementsAre("fail", "pass", "fail"));
  EXPECT_THAT(out, HasSubstr("; 1 flaky"));
  for (const std::string& text :
       {out, Contents("gnomon-out/index.html"), Contents("gnomon-out/junit.xml")}) {
    EXPECT_THAT(text, HasSubstr("Flaky: its repeats gave 2 pass, 1 fail"));
  }
  EXPECT_TRUE(exists(scratch.path() / "gnomon-out/images/flicker.json"));
  EXPECT_EQ(Shell(Column("command").front()), 1);
}

TEST_F(Farm, OnlyAListedFlakeMayBeFlaky) {
  scratch.Write("known.txt", "flicker.json,Fail\n");
  Words run = Scripted({"flicker"}, {"--repeat", "2", "--baseline", "known.txt"});
  EXPECT_EQ(Gnomon(run), 1);
  run.emplace_back("--update-baseline");
  EXPECT_EQ(Gnomon(run), 0);
  EXPECT_THAT(Contents("known.txt"),
              testing::StartsWith("flicker.json,Flake\n\n# gnomon.subpixel_bits"));
}

TEST_F(Farm, ShufflingFindsLeakingStateAndItsCommandRepeatsTheOrder) {
  const Words orders{"suffer", "a", "b", "c", "d", "poison"};
  ASSERT_EQ(Gnomon(Scripted(orders)), 0);
  const Words unshuffled = Column("name");
  for (const int jobs : {1, 3}) {
    int leaks = 0;
    for (int seed = 0; leaks < 2 && seed < 50; ++seed) {
      const int status = Gnomon(
          Scripted(orders, {"--shuffle", std::to_string(seed), "--jobs", std::to_string(jobs)}));
      const Words names = Column("name");
      EXPECT_THAT(names, UnorderedElementsAreArray(unshuffled));
      const auto victim = std::ranges::find(names, "suffer.json");
      const auto gap = victim - std::ranges::find(names, "poison.json");
      ASSERT_EQ(status, gap > 0 && gap % jobs == 0 ? 1 : 0) << "seed " << seed;
      if (status == 0) continue;
      ++leaks;
      EXPECT_EQ(Shell(Column("command").at(victim - names.begin())), 1);
      EXPECT_EQ(Column("name", "gnomon-repeat"), names);
      EXPECT_EQ(Column("verdict", "gnomon-repeat"), Column("verdict"));
    }
    EXPECT_EQ(leaks, 2);
  }
}

TEST_F(Farm, AnInterruptedRunKeepsItsResultsAndLeavesNoDriver) {
  for (const auto& [name, number] : {std::pair("INT", SIGINT), std::pair("TERM", SIGTERM)}) {
    Words run = Scripted({"a", "scribble", "hang", "b"},
                         {"--baseline", "new.txt", "--update-baseline", "--timeout", "1000"});
    std::ranges::replace(run, scripted, "echo $$ >pid; exec " + scripted);
    EXPECT_EQ(Interrupt(name, run), 128 + number);
    EXPECT_NE(kill(std::stoi(Contents("pid")), 0), 0);
    EXPECT_THAT(Column("verdict"), ElementsAre("pass", "fail"));
    EXPECT_EQ(Results().at("partial"), true);
    for (const char* file : {"log", "gnomon-out/index.html", "gnomon-out/junit.xml"}) {
      EXPECT_THAT(Contents(file), HasSubstr("partial: interrupted after 2 of 4 cases"));
    }
    pugi::xml_document junit;
    ASSERT_TRUE(junit.load_string(Contents("gnomon-out/junit.xml").c_str()));
    EXPECT_EQ(junit.select_nodes("//testsuite[@tests=3][@errors=1]/testcase/error").size(), 1);
    EXPECT_TRUE(exists(scratch.path() / "gnomon-out/images/scribble.json"));
    EXPECT_FALSE(exists(scratch.path() / "new.txt"));
    ExpectRefusal({"report", "merge", "gnomon-out"}, "partial: interrupted");
    EXPECT_EQ(Gnomon({"report", "diff", "gnomon-out", "gnomon-out"}), 1);
  }
}

TEST_F(Farm, AnInterruptionBeforeAnyResultLeavesTheEarlierReport) {
  ASSERT_EQ(Gnomon(Scripted({"a"})), 0);
  const auto before = FilesIn(scratch.path());
  EXPECT_NE(Gnomon({"run", "a.json", "--driver-command", "kill $PPID; sleep 1000"}), 0);
  EXPECT_THAT(err, HasSubstr("gnomon: interrupted\n"));
  EXPECT_EQ(FilesIn(scratch.path()), before);
}

TEST_F(Farm, FourShardsThroughGnuParallelGiveTheReportOfOneRun) {
  const Words run{"ties.*",   "depth.clamp.*",   "depth.bounds.*",
                  "--driver", "osmesa:softpipe", "--no-diagnosis"};
  ASSERT_EQ(Recipe("GNU parallel", run), 1) << err;
  ASSERT_EQ(
      Shell("PATH=" + ShellCommand({GNOMON_BINARY_DIR}) + ":$PATH gnomon run " + ShellCommand(run)),
      1);
  EXPECT_GE(Results().at("summary").at("fail"), 4);

  const auto timeless = [&](const std::string& folder) {
    json results = Results(folder);
    results.erase("seconds");
    for (json& each : results.at("cases")) each.erase("seconds");
    return results;
  };
  EXPECT_EQ(timeless("report"), timeless("gnomon-out"));
  EXPECT_EQ(FilesIn(scratch.path() / "report/images"),
            FilesIn(scratch.path() / "gnomon-out/images"));
  EXPECT_EQ(Gnomon({"report", "diff", "gnomon-out", "report"}), 0);
}

TEST_F(Farm, MergeRefusesShardsThatAreNotOneWholeRun) {
  const Words orders{"a", "b", "c"};
  Gnomon(Scripted(orders, {"--shard", "1/2", "--out", "one"}));
  Gnomon(Scripted(orders, {"--shard", "2/2", "--out", "two"}));
  Gnomon(Scripted(orders, {"--shard", "2/3", "--out", "third"}));
  Gnomon(Scripted(orders, {"--out", "whole"}));
  Gnomon(Scripted({"a", "b", "d"}, {"--shard", "2/2", "--out", "other"}));
  Gnomon({"run", "a.json", "b.json", "c.json", "--driver", "reference", "--shard", "2/2", "--out",
          "oracle"});
  ExpectRefusal({"report", "merge", "one"}, "missing shard 2/2");
  ExpectRefusal({"report", "merge", "one", "two", "one/results.json"}, "shard 1/2 is given twice");
  ExpectRefusal({"report", "merge", "one", "third"}, "third is shard 2/3");
  ExpectRefusal({"report", "merge", "whole", "one", "two"}, "whole is a whole run");
  ExpectRefusal({"report", "merge", "one", "other"}, "shards of different runs");
  ExpectRefusal({"report", "merge", "one", "oracle"}, "oracle is shard 2/2 of another device");
  ExpectRefusal({"report", "merge", "whole", "whole"}, "both hold a.json");
  ExpectRefusal({"report", "merge", "one", "absent"}, "absent");
  ExpectRefusal({"report", "merge", "one", "two", "--out", "one"}, "is being merged");
  EXPECT_EQ(Gnomon({"report", "merge", "two", "one"}), 0);
  EXPECT_THAT(Column("name", "gnomon-merged"), ElementsAre("a.json", "b.json", "c.json"));
}

TEST_F(Farm, RunsOfSeveralDevicesMergeIntoAMatrix) {
  Gnomon(Scripted({"a", "scribble"}, {"--out", "bad"}));
  Gnomon({"run", "a.json", "scribble.json", "--driver", "reference", "--out", "good"});
  EXPECT_EQ(Gnomon({"report", "merge", "good", "bad", "--out", "m"}), 1);
  EXPECT_THAT(Column("verdict", "m/1-reference"), ElementsAre("pass", "pass"));
  EXPECT_EQ(Results("m/2-command"), Results("bad"));
  EXPECT_EQ(FilesIn(scratch.path() / "m/2-command/images"), FilesIn(scratch.path() / "bad/images"));
  EXPECT_THAT(Contents("m/index.html"), HasSubstr("2-command/index.html"));

  EXPECT_EQ(Gnomon({"report", "merge", "good", "--out", "m"}), 0);
  EXPECT_FALSE(exists(scratch.path() / "m/2-command"));
}

TEST_F(Farm, DiffSortsTheChanges) {
  Gnomon(Scripted({"a", "b", "scribble", "error"}, {"--out", "old"}));
  Gnomon({"run", "a.json", "scribble.json", "--driver", "reference", "--out", "new"});
  EXPECT_EQ(Gnomon({"report", "diff", "old", "new"}), 1);
  EXPECT_THAT(
      out, testing::EndsWith(
               "Fixed (1):\n  scribble.json: fail -> pass\n"
               "Only in the old run (2):\n  b.json: pass -> absent\n  error.json: fail -> absent\n"
               "Verdicts differ in 3 of 4 cases\n"));
  EXPECT_EQ(Gnomon({"report", "diff", "new", "old/results.json"}), 1);
  EXPECT_THAT(out, HasSubstr("New failures (1):\n  scribble.json: pass -> fail; capture"));
}

TEST_F(Farm, NamesThePlaceOfDamageInResults) {
  Gnomon(Scripted({"a", "scribble"}));
  const auto expect_refusal = [&](const std::string& pointer, const json& value,
                                  const std::string& message) {
    json results = Results();
    results[json::json_pointer(pointer)] = value;
    scratch.Write("r.json", results.dump());
    ExpectRefusal({"report", "merge", "r.json"}, "r.json: " + message);
  };
  expect_refusal("/version", 2, "version: 2 needs a newer gnomon");
  expect_refusal("/cases/1/verdict", "good", "cases[1].verdict: expected one of \"pass\"");
  expect_refusal("/cases/1/mismatches/0/first/x", -1, "cases[1].mismatches[0].first.x: expected");
  expect_refusal("/cases/1/name", "a.json", "cases[1]: expected one result for a.json");
  expect_refusal("/cases", json::array(), "cases: expected the 2 that were planned");
  expect_refusal("/scope/shards", 0, "scope: expected a shard");
  scratch.Write("r.json", Contents("gnomon-out/results.json").substr(0, 100));
  ExpectRefusal({"report", "diff", "r.json", "gnomon-out"}, "r.json: line ");
}

// The toy's driver becomes softpipe, which cracks on a shared edge, at commit 6. Commit 4 does not
// build, and commit 3 gives no device.
TEST_F(Farm, TheBisectRecipeFindsTheBadCommit) {
  scratch.Write("make-toy.sh", R"(set -e
    git init -q toy; cd toy
    for i in 1 2 3 4 5 6 7 8; do
      device=llvmpipe; [ $i -lt 6 ] || device=softpipe; [ $i != 3 ] || device=none
      echo "exec '$1/gnomon-driver-osmesa' --device $device # $i" >driver.in
      echo "[ $i != 4 ] && cp driver.in driver" >build.sh
      git add .; git -c user.name=Toy -c user.email=toy@example.org commit -qm "Toy $i"
    done)");
  unsetenv("GIT_DIR");  // A hook that runs the tests has these set.
  unsetenv("GIT_INDEX_FILE");
  ASSERT_EQ(Shell("HOME=$PWD " + ShellCommand({"sh", "make-toy.sh", GNOMON_BINARY_DIR})), 0) << err;
  Words arguments{"HEAD~7",           "HEAD",      "sh build.sh",
                  "--driver-command", "sh driver", "ties.shared.long_edge"};
  EXPECT_EQ(Recipe("git bisect run", arguments, "toy"), 0) << err;
  EXPECT_THAT(out, testing::ContainsRegex("is the first bad commit\n([^\n]+\n)+\n +Toy 6\n"));

  arguments.back() = "no.such.case";
  EXPECT_NE(Recipe("git bisect run", arguments, "toy"), 0);
  EXPECT_THAT(out, testing::Not(HasSubstr("first bad commit")));
}

}  // namespace
}  // namespace gnomon
