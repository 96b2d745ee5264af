// The limits on input, through the real program with little memory and time.
#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

std::string Joined(int count, const std::function<std::string(const std::string&)>& item_of_number,
                   std::string_view separator = ",") {
  std::string text;
  for (int i = 0; i < count; ++i)
    text.append(i == 0 ? "" : separator).append(item_of_number(std::to_string(i)));
  return text;
}

std::string Repeated(int count, const std::string& item, std::string_view separator = ",") {
  return Joined(count, [&](const std::string& /*number*/) { return item; }, separator);
}

std::string Scene(const std::string& objects, const std::string& keys = R"("size": [8, 8])") {
  return "{" + keys + R"(, "objects": [)" + objects + "]}";
}

std::string FrameOf(const std::string& commands, const std::string& side = "8") {
  return R"({"version": 1, "target": {"width": )" + side + R"(, "height": )" + side +
         R"(}, "commands": [)" + commands + "]}";
}

std::string CapturesOf(int count) {
  return Joined(count, [](const std::string& number) {
    return R"({"capture": {"planes": ["color"], "name": ")" + number + R"("}})";
  });
}

std::string Lights(int count) {
  return R"("lights": [)" + Repeated(count, R"({"type": "point", "position": [1, 9, 2]})") + "]";
}

class Limits : public ProgramTest {
 protected:
  // Each thread reserves address space, so there is one. The time is many times what any test
  // needs, and far below what work that grows as a square would.
  int Capped(const Words& arguments, const std::string& input = "true") {
    return Shell("(" + input + " | (ulimit -v " + std::to_string(mebibytes << 10) +
                 "; ulimit -t 30; GNOMON_THREADS=1 MALLOC_ARENA_MAX=1 exec " +
                 ShellCommand({program}) + " " + ShellCommand(arguments) + "))");
  }

  void ExpectPast(const Words& arguments, const std::string& message, int status = 2) {
    EXPECT_EQ(Capped(arguments), status) << message;
    EXPECT_THAT(err, testing::MatchesRegex("gnomon: [^\n]+\n"));
    EXPECT_THAT(err, HasSubstr(message));
  }

  void ExpectPastInFile(const std::string& text, const std::string& message) {
    scratch.Write("a.json", text);
    ExpectPast({"render", "a.json"}, message);
  }

  // It takes no room on the disk.
  void WriteHollow(const std::string& name, std::uintmax_t mebibytes_within) const {
    resize_file(scratch.Write(name, ""), (mebibytes_within << 20) + 1);
  }

  int mebibytes = 400;
};

TEST_F(Limits, OfAScene) {
  const std::string box = R"({"shape": "box", "detail": 1})";
  const auto box_with = [](const std::string& keys) {
    return Scene(R"({"shape": "box", )" + keys + "}");
  };
  const std::string sample = R"({"at": [0, 0, 0], "joints": ["a"], "weights": [1]})";
  const std::string skin = R"("joints": [{"name": "a"}], "skin": [)";
  ExpectPastInFile(R"({"size": [8, 8193]})", "size[1]: expected a whole number from 1 to 8192");
  ExpectPastInFile(Scene("{" + Lights(1) + "}", Lights(256)),
                   "objects[0].lights[0]: a scene may have at most 256 lights");
  ExpectPastInFile(Scene(R"({"children": [)" + Repeated(65'536, box) + "]}"),
                   "objects[0].children[65535]: a scene may have at most 65536 objects");
  ExpectPastInFile(Scene(Repeated(65, R"({"children": [)", "") + Repeated(65, "]}", "")),
                   "objects[0]: lists and objects nest more than 130 deep");
  ExpectPastInFile(box_with(R"("detail": 513)"), "detail: expected a whole number from 1 to 512");
  // Either knot alone takes more memory than there is.
  ExpectPastInFile(
      Scene(R"({"shape": "torus_knot", "detail": 512}, {"shape": "torus_knot", "detail": 296})"),
      "objects[1]: a scene may have at most 33554432 triangles");
  scratch.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  ExpectPastInFile(
      Scene(Repeated(256, R"({"shape": "sheet", "detail": 256})") + R"(, {"mesh": "a.obj"})"),
      "objects[256]: a scene may have at most 33554432 triangles");
  ExpectPastInFile(R"({"after": [)" + Repeated(65, "0") + "]}",
                   "after: expected a list of 0 to 64");
  ExpectPastInFile(box_with(R"("opacity": {"keyframes": [)" + Repeated(65'537, "[0, 1]") + "]}"),
                   "keyframes: expected a list of 1 to 65536");
  ExpectPastInFile(box_with(R"("skin": [], "joints": [)" + Repeated(1025, "{}") + "]"),
                   "joints: expected a list of 1 to 1024");
  ExpectPastInFile(box_with(skin + Repeated(65'537, "{}") + "]"),
                   "skin: expected a list of 1 to 65536");
  ExpectPastInFile(box_with(R"("detail": 200, )" + skin + Repeated(1108, sample) + "]"),
                   "1108 samples times 242406 vertices is more than 268435456");
}

TEST_F(Limits, OfTheFrameOfAScene) {
  const std::string lightmaps = R"("lighting": {"mode": "lightmaps", "texel_size": 1})";
  ExpectPastInFile(Scene(R"({"shape": "sheet", "scale": 2048})", lightmaps),
                   "a polygon's lightmap would be more than 2048 texels across");
  ExpectPastInFile(Scene(R"({"shape": "sphere", "detail": 40})", lightmaps),
                   "at most 8192 flat polygons");
  ExpectPastInFile(Scene(R"({"shape": "sheet", "detail": 182, "opacity": 0.5})"),
                   "at most 65536 triangles may be transparent");
  ExpectPastInFile(Scene(R"({"shape": "sheet", "detail": 89})",
                         Lights(256) + R"(, "after": [)" + Repeated(64, "0") + "]"),
                   "more than 134217728 vertices");
  ExpectPastInFile(Scene("", R"("size": [8192, 8192], )" + Lights(61)),
                   "bytes of captured images, and the limit is 4294967296");
}

TEST_F(Limits, OfAFrameFile) {
  ExpectPastInFile(FrameOf(CapturesOf(1), "8193"),
                   "target: width and height must be from 1 to 8192");
  ExpectPastInFile(FrameOf(Repeated(15, "[", "")),
                   "commands[0]: lists and objects nest more than 16 deep");
  ExpectPastInFile(FrameOf(Repeated((1 << 22) + 1, "0")), "commands: expected at most 4194304");
  ExpectPastInFile(
      FrameOf(Repeated(3, R"({"draw": {"count": 4294967295}})") + R"(, {"draw": {"count": 6}})"),
      "4294967297 triangles in its draws, and the limit is 4294967296");
  ExpectPastInFile(FrameOf(CapturesOf(17), "8192"),
                   "bytes of captured images, and the limit is 4294967296");
}

TEST_F(Limits, OfAMessageAreNoFaultOfTheDevice) {
  mebibytes = 2048;
  scratch.Write("large.json", FrameOf(CapturesOf(4), "8192"));
  // A clear of these has 13 values.
  scratch.Write(
      "long.json",
      FrameOf(
          Repeated(322'639, R"({"clear":{"color":[0,0,0,0],"depth":0,"rect":[0,0,1,1]}},)", "") +
          CapturesOf(1)));
  EXPECT_EQ(Capped({"run", "large.json", "long.json", "--driver", "reference", "--jobs", "1"}), 125)
      << err << out;
  const std::string results = Contents("gnomon-out/results.json");
  EXPECT_THAT(results, HasSubstr("too large for a driver: its reply would pass 1073741824 bytes"));
  EXPECT_THAT(results, HasSubstr("values passes the limit of 4194304"));
}

TEST_F(Limits, OfImages) {
  const auto checkered = [](const std::string& number) {
    const int n = std::stoi(number);
    return R"({"shape": "box", "material": {"texture": {"checker": [[0, 0, 0], [0, )" +
           std::to_string(n % 255 / 255.0) + ", " + std::to_string(n % 254 / 255.0) + "]]}}}";
  };
  ExpectPastInFile(
      Scene(Joined(4097, checkered)),
      "objects[4096].material.texture.checker: a scene may have at most 4096 different");
  const Words judge{"judge", scratch.Write("box.json", kBoxScene), "--masks", "."};
  scratch.Write("a.json", Scene(R"({"shape": "box", "material": {"texture": {"file": "t.png"}}})"));
  scratch.Write("t.png", EncodePng(Image<std::uint8_t>::Filled(4097, 1)));
  ExpectPast({"render", "a.json"}, "t.png: the image is 4097x1, and the limit is 4096 a side");
  WriteHollow("t.png", 160);
  ExpectPast({"render", "a.json"}, "t.png: a PNG file may be at most 160 MiB");
  scratch.Write("mask-0.png", EncodePng(Image<std::uint8_t>::Filled(1, 8193)));
  ExpectPast(judge, "mask-0.png: the image is 1x8193, and the limit is 8192 a side");
  WriteHollow("mask-0.png", 592);
  ExpectPast(judge, "mask-0.png: a PNG file may be at most 592 MiB");
}

TEST_F(Limits, OfTextFiles) {
  ExpectPastInFile("{}" + std::string((16 << 20) - 1, ' '),
                   "a.json: a scene file may be at most 16 MiB");
  WriteHollow("a.json", 1024);
  ExpectPast({"render", "a.json"}, "a.json: a frame file may be at most 1 GiB");
  WriteHollow("results.json", 2048);
  ExpectPast({"report", "merge", "."}, "results.json: a results file may be at most 2 GiB");
  WriteHollow("manifest.txt", 64);
  ExpectPast({"goldens", "check", "--goldens", "."},
             "manifest.txt: a manifest may be at most 64 MiB");
  ExpectPast({"run", "--baseline", "manifest.txt"}, "a baseline may be at most 64 MiB");
  ExpectPast({"--deqp-caselist-file=manifest.txt"}, "a case list may be at most 64 MiB", 1);

  EXPECT_EQ(Capped({"run", "--baseline", "/dev/stdin"}, "yes '#' 2>&-"), 2);
  EXPECT_EQ(err, "gnomon: /dev/stdin: a baseline may be at most 64 MiB\n");
}

TEST_F(Limits, AllowTheMostObjectsAndLights) {
  mebibytes = 2048;
  const auto sheet = [](const std::string& number) {
    return R"({"shape": "sheet", "detail": 1, "translate": [)" + number + ", 0, 0]}";
  };
  scratch.Write("objects.json", Scene(Joined(65'536, sheet), R"("size": [8, 8], )" + Lights(1)));
  EXPECT_EQ(Capped({"render", "objects.json"}), 0) << err;
  scratch.Write("lights.json", Scene(sheet("0"), R"("size": [8, 8], )" + Lights(256)));
  EXPECT_EQ(Capped({"render", "lights.json"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("stencil-255.png"));
}

TEST_F(Limits, AllowALargeTextureOnManyLightmaps) {
  scratch.Write("t.png", EncodePng(Image<std::uint8_t>::Filled(2048, 2048)));
  const std::string sheet =
      R"({"shape": "sheet", "detail": 1, "material": {"texture": {"file": "t.png"}}})";
  scratch.Write("a.json", Scene(Repeated(8192, sheet),
                                R"("size": [8, 8], "lighting": {"mode": "lightmaps"})"));
  EXPECT_EQ(Capped({"render", "a.json"}), 0) << err;
}

TEST_F(Limits, AllowLongLists) {
  mebibytes = 2048;
  constexpr int kLines = 100'000;
  const auto lines = [](const std::string& rest) {
    return Joined(
        kLines, [&](const std::string& number) { return "group.case_" + number + rest; }, "\n");
  };
  scratch.Write("b.txt", lines(",Fail") + "\na.json,Crash\n");
  EXPECT_EQ(Capped({"run", FrameFile("a"), "--driver", "reference", "--jobs", "1", "--baseline",
                    "b.txt", "--update-baseline"}),
            0)
      << err;
  EXPECT_TRUE(Contents("b.txt").starts_with(lines(",Fail") + "\n\n# gnomon."));

  scratch.Write("c.txt", lines("") + "\ndepth.clamp.far");
  EXPECT_EQ(Capped({"--deqp-caselist-file=c.txt", "--deqp-runmode=stdout-caselist"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("TEST: depth.clamp.far"));

  scratch.Write("manifest.txt", "gnomon goldens version 1\n" + lines(" frame 0123456789abcdef"));
  EXPECT_EQ(Capped({"goldens", "check", "depth.clamp.far", "--goldens", "."}), 1) << err;
  EXPECT_THAT(out, HasSubstr("missing golden"));

  nlohmann::json results = nlohmann::json::parse(Contents("gnomon-out/results.json"));
  results["cases"][0].erase("name");
  const std::string rest_of_case = results["cases"][0].dump().substr(1);
  const auto result = [&](const std::string& number) {
    return R"({"name": ")" + number + "\"," + rest_of_case;
  };
  results.erase("cases");
  results["scope"]["planned"] = kLines;
  scratch.Write("r.json",
                R"({"cases": [)" + Joined(kLines, result) + "]," + results.dump().substr(1));
  EXPECT_EQ(Capped({"report", "diff", "r.json", "r.json"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("differ in 0 of 100000 cases"));
}

}  // namespace
}  // namespace gnomon
