#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <regex>
#include <set>

#include "conformance/tools/cli/farm_test.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

// A stand-in for deqp-runner 0.18: its launches, and how it reads their output.
class DeqpRunner : public FarmTest {
 protected:
  using Statuses = std::map<std::string, std::string>;

  int Launch(Words arguments, const Words& own) {
    arguments.insert(arguments.begin(), program);
    arguments.insert(arguments.end(), own.begin(), own.end());
    return Shell("cd " + ShellCommand({GNOMON_BINARY_DIR}) + " && MESA_DEBUG=silent " +
                 ShellCommand(arguments) + " </dev/null");
  }

  std::string Path(const std::string& name) const { return scratch.path() / name; }

  // The texts in a case's block of a log.
  Words Texts(const std::string& log_name, const std::string& name) const {
    const std::string log = Contents(log_name);
    const std::string marker = "\n#beginTestCaseResult " + name + "\n";
    const std::size_t start = log.find(marker, log.find("\n#beginSession\n"));
    if (start == std::string::npos) return {};
    const std::string rest = log.substr(start + marker.size());
    pugi::xml_document xml;
    EXPECT_TRUE(xml.load_string(rest.substr(0, rest.find("\n#endTestCaseResult\n")).c_str()));
    Words texts;
    for (const auto& each : xml.select_nodes("//Text"))
      texts.emplace_back(each.node().text().get());
    return texts;
  }

  bool Preflight(const Words& user, const std::string& first_case) {
    const std::string info = first_case.substr(0, first_case.find('.')) + ".info.";
    if (Launch(user, {"--deqp-case=" + info + "renderer," + info + "version," + info + "extensions",
                      "--deqp-log-filename=" + Path(info + "qpa")}) != 0) {
      return false;
    }
    renderer = Texts(info + "qpa", info + "renderer").at(0);
    extensions = Texts(info + "qpa", info + "extensions");
    return !Texts(info + "qpa", info + "version").at(0).empty();
  }

  Statuses Parse(int exit_status) const {
    const Statuses words{{"Pass", "Pass"},           {"NotSupported", "Skip"},
                         {"QualityWarning", "Warn"}, {"Fail", "Fail"},
                         {"InternalError", "Fail"},  {"Crash", "Crash"},
                         {"Timeout", "Timeout"}};
    const std::regex opening("Test case '(.*)'..");
    const std::regex closing(R"(^  (\S*) \(.*\))");
    Statuses statuses;
    std::string name;
    for (const std::string_view view : SplitLines(out)) {
      const std::string line(view);
      if (std::smatch match; std::regex_search(line, match, opening)) {
        name = match[1];
        EXPECT_TRUE(statuses.emplace(name, "Crash").second) << name;
      } else if (std::regex_search(line, match, closing)) {
        statuses.at(name) = words.at(match[1]);
      }
    }
    if (exit_status != 0 && exit_status != 1) statuses[name] = "Crash";
    return statuses;
  }

  // Launches the binary until a launch reports nothing.
  Statuses RunGroup(const Words& user, std::set<std::string> left) {
    Statuses all;
    while (!left.empty()) {
      std::string list;
      for (const std::string& name : left) list += name + "\n";
      const std::string log = "c0.r" + std::to_string(++launches) + ".qpa";
      const Statuses statuses = Parse(
          Launch(user, {"--deqp-caselist-file=" + scratch.Write("c0.caselist.txt", list).string(),
                        "--deqp-log-filename=" + Path(log), "--deqp-log-flush=disable",
                        "--deqp-shadercache-filename=" + Path("t0.shader_cache"),
                        "--deqp-shadercache-truncate=disable"}));
      const std::size_t before = left.size();
      for (const auto& [name, status] : statuses) EXPECT_EQ(left.erase(name), 1) << name;
      all.insert(statuses.begin(), statuses.end());
      if (left.size() == before) break;
    }
    for (const std::string& name : left) all[name] = "Missing";
    return all;
  }

  std::string renderer;
  Words extensions;
  int launches = 0;
};

TEST_F(DeqpRunner, GetsTheVerdictsOfSoftpipesBaseline) {
  const Words user{"--deqp-surface-width=256", "--deqp-visibility", "hidden", "--driver",
                   "osmesa:softpipe"};
  ASSERT_TRUE(Preflight(user, "buffer.lost.default_pool")) << err;
  EXPECT_EQ(renderer, "softpipe");
  EXPECT_THAT(extensions, testing::Contains("scissor"));
  EXPECT_THAT(
      RunGroup(user, {"buffer.lost.default_pool", "depth.clamp.far", "no.such.case", "ties.*",
                      "ties.shared.long_edge", "world.knot.z-fail"}),
      ElementsAre(Pair("buffer.lost.default_pool", "Skip"), Pair("depth.clamp.far", "Pass"),
                  Pair("no.such.case", "Missing"), Pair("ties.*", "Missing"),
                  Pair("ties.shared.long_edge", "Fail"), Pair("world.knot.z-fail", "Warn")));

  const Words texts = Texts("c0.r1.qpa", "ties.shared.long_edge");
  EXPECT_THAT(texts, testing::Contains(HasSubstr("(29, 46)")));
  int pictures = 0;
  for (const std::string& text : texts) {
    if (!text.starts_with("Picture: ")) continue;
    ++pictures;
    EXPECT_THAT(Contents(text.substr(text.find(' ') + 1)), testing::StartsWith("\x89PNG"));
  }
  EXPECT_GE(pictures, 3);
  EXPECT_EQ(Shell(texts.back().substr(texts.back().find(' '))), 1);
}

TEST_F(DeqpRunner, ADriverThatDiesCostsOneCaseAndItsOutputMisleadsNothing) {
  // The first process gets no more than the start of its input.
  const std::string driver =
      "cd " + ShellCommand({scratch.path()}) +
      "; printf \"Test case 'x'..\\n  Odd (word)\\n#endTestCaseResult\\n<\\377\\n\" >&2; "
      "if mkdir once; then dd bs=1 count=200 | " +
      scripted + "; else exec " + scripted + "; fi";
  EXPECT_THAT(RunGroup({"--driver-command", driver}, {"depth.clamp.far", "depth.clamp.near"}),
              ElementsAre(Pair("depth.clamp.far", "Crash"), Pair("depth.clamp.near", "Pass")));
  EXPECT_EQ(launches, 1);
  EXPECT_THAT(Texts("c0.r1.qpa", "depth.clamp.far"),
              testing::Contains("Driver: #endTestCaseResult"));
}

TEST_F(DeqpRunner, EveryErrorExitsWithOne) {
  const Words own{"--deqp-case=a.info.renderer", "--deqp-log-filename=" + Path("log.qpa")};
  for (const Words& user : std::vector<Words>{{"--driver-command", "false"},
                                              {"--driver", "nonesuch"},
                                              {"--jobs", "2"},
                                              {"--goldens", "absent"},
                                              {"--deqp-fraction=0,2"},
                                              {"--deqp-runmode=xml-caselist"}}) {
    EXPECT_EQ(Launch(user, own), 1) << user.front();
    EXPECT_THAT(err, testing::MatchesRegex("gnomon: [^\n]+\n"));
  }
  EXPECT_FALSE(exists(scratch.path() / "log.qpa"));
  EXPECT_EQ(Launch({"--driver", "reference"}, {"--deqp-log-filename=" + Path("no/log.qpa")}), 1);
  EXPECT_THAT(err, HasSubstr("no/log.qpa: cannot write"));
}

TEST_F(DeqpRunner, ListsTheCasesOfGnomonList) {
  Gnomon({"list"});
  const std::string names = out;
  Shell(ShellCommand({program, "--deqp-runmode=stdout-caselist"}) + " | sed -n 's/^TEST: //p'");
  EXPECT_EQ(out, names);
  EXPECT_EQ(Gnomon({"--deqp-runmode=txt-caselist", "--deqp-case=depth.clamp.nea*,depth.clamp.far"}),
            0);
  EXPECT_EQ(Contents("gnomon-cases.txt"),
            "GROUP: depth.clamp\nTEST: depth.clamp.far\nTEST: depth.clamp.near\n");
}

}  // namespace
}  // namespace gnomon
