// A mistake in a file gets one line with the file, the place and the cause, and changes nothing.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct Mistake {
  std::string contents;
  std::string message;  // What follows the file's name.
};

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

// Without a byte-order mark.
std::string Utf16(std::string_view ascii) {
  std::string bytes;
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

constexpr const char* kIsUtf16 = ": byte 2 is zero, so the file is UTF-16";

std::string GreyPng(int width, int height) {
  return EncodePng(Image<std::uint8_t>::Filled(width, height));
}

std::vector<Mistake> DamagedPngs(const std::string& png) {
  std::string flipped = png;
  flipped[png.find("IDAT") + 8] ^= 1;
  return {{"", ": the file is empty"},
          {png.substr(0, 20), ": damaged PNG"},
          {png.substr(0, png.size() - 20), ": damaged PNG"},
          {flipped, ": damaged PNG: invalid CRC"},
          {"\xff\xd8\xff\xe0" + png, ": damaged PNG: incorrect PNG signature"}};
}

class InputMistakes : public ProgramTest {
 protected:
  void ExpectEach(const Words& command, const std::string& file,
                  const std::vector<Mistake>& mistakes) {
    for (const auto& [contents, message] : mistakes) {
      scratch.Write(file, contents);
      ExpectRefusal(command, file + message);
    }
  }

  // A folder, and a link that leads to itself.
  void ExpectOthersThanFilesRefused(const Words& command, const std::string& file) {
    const fs::path path = scratch.path() / file;
    remove(path);
    create_directory(path);
    ExpectRefusal(command, file + ": cannot read: Is a directory");
    remove(path);
    create_symlink(path.filename(), path);
    EXPECT_EQ(Gnomon(command), 2);
    EXPECT_THAT(err, HasSubstr(file + ": cannot read: Too many levels of symbolic links"));
    remove(path);
  }
};

TEST_F(InputMistakes, InScenes) {
  const auto camera = [](const std::string& keys) { return R"({"camera": {)" + keys + "}}"; };
  const auto light = [](const std::string& keys) { return R"({"lights": [{)" + keys + "}]}"; };
  const auto box = [](const std::string& keys) {
    return R"({"objects": [{"shape": "box", )" + keys + "}]}";
  };
  const auto raw = [&](const std::string& view, const std::string& projection) {
    return camera(R"("clip_space": "opengl", "view": )" + view + R"(, "projection": )" +
                  projection);
  };
  const std::string identity = "[[1,0,0,0], [0,1,0,0], [0,0,1,0], [0,0,0,1]]";
  const std::string perspective = "[[2,0,0,0], [0,2,0,0], [0,0,-1,-1], [0,0,-1,0]]";
  const std::string skin = R"(, "skin": [{"at": [0, 0, 0], "joints": ["a"], "weights": [1]}])";
  const std::vector<Mistake> mistakes{
      {"", ": the file is empty"},
      {"\xef\xbb\xbf \r\n", ": the file is empty"},
      {Utf16("{}"), kIsUtf16},
      {std::string("{}\0{", 4), ": byte 3 is zero"},
      {std::string(kBoxScene).substr(0, 30),
       ": line 2, column 29: not valid JSON: unexpected end of input"},
      {"{} {}", ": line 1, column 4: not valid JSON"},
      {"{} /* open", ": line 1, column 11: not valid JSON: invalid comment"},
      {"{\"time\": 1,\n}", ": line 2, column 1: not valid JSON: unexpected '}'"},
      {"{\"description\": \"caf\xe9\"}",
       ": line 1, column 22: not valid JSON: invalid string: ill-formed UTF-8"},
      {R"({"time": NaN})", ": line 1, column 10: not valid JSON"},
      {R"({"time": -Infinity})", ": line 1, column 11: not valid JSON"},
      {R"({"time": 1e999})", ": line 1, column 14: not valid JSON: number overflow"},
      {R"({"time": 0,5})", ": line 1, column 12: not valid JSON"},
      {R"({"time": "0.5"})", R"(: time: expected a number from -1e+09 to 1e+09, found "0.5")"},
      {R"({"time": 1, "time": 2})", R"(: the key "time" appears twice)"},
      {R"({"Camera": {}})", R"(: unknown key "Camera"; the nearest known one is "camera")"},
      {R"({"fog": 1, "version": 2})", ": version: 2 needs a newer gnomon"},
      {R"({"size": [0, 8]})", ": size[0]: expected a whole number from 1 to 8192, found 0"},
      {R"({"size": [8, 18446744073709551624]})", ": size[1]: expected a whole number"},
      {R"({"size": [8, -4294967288]})", ": size[1]: expected a whole number"},
      {camera(R"("position": [1, 2, 3], "look_at": [1, 2, 3])"),
       R"(: camera: "position" and "look_at" are the same)"},
      {camera(R"("position": [0, 9, 0])"), R"(: camera: it looks along "up")"},
      {camera(R"("up": [0, 0, 0])"), ": camera.up: a direction cannot have zero length"},
      {camera(R"("right": [0, 0, 0], "up": [0, 1, 0], "forward": [0, 0, 1])"),
       ": camera.right: a direction cannot"},
      {camera(R"("right": [1, 0, 0], "up": [0, 1, 0], "forward": [1, 0, 0])"),
       R"(: camera: "right" and "forward" are not)"},
      {camera(R"("near": 5, "far": 5)"), R"(: camera.far: must be greater than "near")"},
      {camera(R"("near": -1)"), ": camera.near: expected a number from 1e-09"},
      {camera(R"("fov": 180)"), ": camera.fov: expected a number from 0.01 to 179"},
      {raw("[[1,0,0,0], [1,0,0,0], [0,0,1,0]]", perspective), ": camera.view: it flattens"},
      {raw(identity, "[[2,0,0,0], [2,0,0,0], [0,0,-1,-1], [0,0,-1,0]]"),
       ": camera.projection: it flattens the image"},
      {raw(identity, identity), ": camera.projection: it is orthographic"},
      {light(R"("type": "directional", "direction": [0, 0, 0])"),
       ": lights[0].direction: a direction cannot have zero"},
      {light(R"("type": "spot")"), R"(: lights[0].type: expected one of "point", "directional")"},
      {light(R"("type": "point", "position": [0, 1e39, 0])"),
       ": lights[0].position[1]: expected a number"},
      {box(R"("scale": [1, 0, 1])"), ": objects[0].scale[1]: a scale cannot be zero"},
      {box(R"("scale": {"keyframes": [[0, 1], [1, -1]]})"),
       ": objects[0].scale.keyframes[1][1]: the scale would pass through zero"},
      {box(R"("rotate": [0, 90])"), ": objects[0].rotate: expected a list of 3, found a list of 2"},
      {box(R"("color": [255, 0, 0])"), ": objects[0].color[0]: expected a number from 0 to 1"},
      {box(R"("matrix": [[1,0,0,0], [0,0,0,0], [0,0,1,0]])"), ": objects[0].matrix: it flattens"},
      {box(R"("matrix": [[0.1,0.2,0.3,0], [0.4,0.5,0.6,0], [0.7,0.8,0.9,0]])"),
       ": objects[0].matrix: it flattens"},
      {box(R"("joints": [{"name": "a", "parent": "a"}])" + skin),
       ": objects[0].joints[0].parent: no earlier joint"},
      {box(R"("joints": [{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}])" + skin),
       ": objects[0].joints[0].parent: no earlier joint"},
      {R"({"objects": [{"batch": {"positions": [[0,0,0], [1,0,0], [0,1,0]], "triangles": [[1, 2, 3]]}}]})",
       ": objects[0].batch.triangles[0][2]: expected a whole number from 0 to 2, found 3"},
      {R"({"objects": [{"mesh": "absent.obj"}]})",
       ": objects[0].mesh: absent.obj: cannot read: No such file"},
      {R"({"objects": [{"mesh": "a.json"}]})", ": objects[0].mesh: a.json: "},
  };
  ExpectEach({"render", "a.json"}, "a.json", mistakes);
  ExpectEach({"run", "a.json", "--driver", "reference"}, "a.json",
             {mistakes.front(), mistakes.back()});
  ExpectOthersThanFilesRefused({"render", "a.json"}, "a.json");
  ExpectRefusal({"render", "a.json"}, "a.json: cannot read: No such file");
}

TEST_F(InputMistakes, InFrameFiles) {
  const std::string frame = R"({"version": 1, "target": {"width": 8, "height": 8},
    "buffers": [{"data": {"float32": [0, 0, 0.5, 1]}}, {"data": {"uint16": [0, 0, 0]}}],
    "commands": [{"set_state": {"index_buffer": 1}}, {"draw": {"count": 3}},
                 {"capture": {"name": "end", "planes": ["stencil"]}}]})";
  const auto with = [&](std::string_view from, std::string_view to) {
    return Replaced(frame, from, to);
  };
  const std::vector<Mistake> mistakes{
      {Utf16(frame), kIsUtf16},
      {frame.substr(0, frame.find("0.5")),
       ": line 2, column 45: not valid JSON: unexpected end of input"},
      {frame.substr(0, frame.size() - 1),
       ": line 4, column 70: not valid JSON: unexpected end of input"},
      {with("0.5", "nan"), ": line 2, column 46: not valid JSON"},
      {with("0.5", "1e39"),
       ": buffers[0].data.float32[2]: expected a number in the range of a 32-bit float"},
      {with(R"("version": 1)", R"("version": 2, "fog": 1)"), ": version: 2 needs a newer gnomon"},
      {with("commands", "comands"),
       R"(: unknown key "comands"; the nearest known one is "commands")"},
      {with("index_buffer", "index_bufer"),
       R"(: commands[0].set_state: unknown key "index_bufer")"},
      {with(R"("count": 3)", R"("count": 3, "count": 0)"),
       R"(: commands[1].draw: the key "count" appears twice)"},
      {with(R"("width": 8)", R"("width": 0)"), ": target: width and height must be from 1 to 8192"},
      {with("[0, 0, 0]", "[0, 0, 1]"), ": commands[1]: the draw reads past the end of a buffer"},
      {with("[0, 0, 0]", "[0, 0, -1]"),
       ": buffers[1].data.uint16[2]: expected a whole number from 0 to 65535"},
      {with(R"("count": 3)", R"("count": 3, "first": 4294967295)"),
       ": commands[1]: the draw reads past the end"},
      {with(R"("count": 3)", R"("count": 4294967299)"),
       ": commands[1].draw.count: expected a whole number"},
      {with(R"("index_buffer": 1)", R"("index_buffer": 2)"),
       ": commands[1]: index_buffer names no buffer"},
      {with(R"("index_buffer": 1)", R"("depth.range_min": 1, "depth.range_max": 0)"),
       ": commands[0]: the depth range must rise"},
      {with(R"("index_buffer": 1)", R"("scissor": [1, 1, 2147483647, 1])"),
       ": commands[0]: the scissor leaves the target"},
      {with(R"("end")", R"("../end")"), ": commands[2]: a capture's name is"},
  };
  ExpectEach({"render", "a.json"}, "a.json", mistakes);
  ExpectEach({"run", "a.json", "--driver", "reference"}, "a.json",
             {mistakes.front(), mistakes.back()});
}

TEST_F(InputMistakes, InBaselines) {
  Words run{"run", FrameFile("a"), "--driver", "reference", "--baseline", "known.txt"};
  ExpectOthersThanFilesRefused(run, "known.txt");
  ExpectRefusal(run, "known.txt: cannot read: No such file");
  const std::vector<Mistake> mistakes{
      {Utf16("a.json,Fail\r\n"), kIsUtf16},
      {"# Why.\na.json,Fa", R"(:2: unknown status "Fa")"},
      {"# Why.\na.js", ":2: expected name,Status"},
      {"a.json;Fail", ":1: expected name,Status"},
      {"name,status\na.json,Fail", R"(:1: unknown status "status")"},
      {"a.json,Fail\n\na.json,Pass", ":3: a.json is already on line 1"},
      {"<<<<<<< HEAD\na.json,Fail", ":1: expected name,Status"},
  };
  ExpectEach(run, "known.txt", mistakes);
  run.emplace_back("--update-baseline");
  ExpectEach(run, "known.txt", mistakes);
}

TEST_F(InputMistakes, InWhatIsChosen) {
  create_directory(scratch.path() / "empty");
  for (const Words& command : {Words{"list"}, {"frame"}, {"run"}, {"goldens", "check"}}) {
    Words words = command;
    words.emplace_back("stencl.*");
    ExpectRefusal(words, R"(no case matches "stencl.*")");
  }
  ExpectRefusal({"run", "stencil.*", "dept.*"}, R"(no case matches "dept.*")");
  ExpectRefusal({"run", "scenes/*.json"}, "scenes/*.json: cannot read: No such file");
  ExpectRefusal({"run", "empty"}, "empty: the folder holds no ");
}

// A runner takes any status but 0 and 1 for a crash.
TEST_F(InputMistakes, InCaseLists) {
  const Words list{"--deqp-caselist-file=cases.txt", "--deqp-runmode=stdout-caselist"};
  for (const auto& [contents, message] : std::vector<Mistake>{
           {"\r\n", ": the file names no case"}, {Utf16("depth.clamp.far\r\n"), kIsUtf16}}) {
    scratch.Write("cases.txt", contents);
    EXPECT_EQ(Gnomon(list), 1);
    EXPECT_THAT(err, testing::MatchesRegex("gnomon: cases.txt" + message + "[^\n]*\n"));
  }
  scratch.Write("cases.txt", "depth.clamp.far\ndepth.clmap.near\ndepth.cl");
  EXPECT_EQ(Gnomon(list), 0);
  EXPECT_THAT(out, HasSubstr("TEST: depth.clamp.far\n"));
  EXPECT_EQ(err, "gnomon: warning: cases.txt: no case matches \"depth.clmap.near\" and 1 more\n");
}

TEST_F(InputMistakes, InResults) {
  ASSERT_EQ(Gnomon({"run", FrameFile("a"), "--driver", "reference"}), 0) << err;
  const std::string results = Contents("gnomon-out/results.json");
  const auto with = [&](std::string_view from, std::string_view to) {
    return Replaced(results, from, to);
  };
  const std::vector<Mistake> mistakes{
      {"", ": the file is empty"},
      {Utf16(results), kIsUtf16},
      {results.substr(0, results.find('1')),
       ": line 2, column 14: not valid JSON: unexpected end of input"},
      {kBoxScene, R"(: expected the key "device" of a gnomon results.json)"},
      {with(R"("version": 1)", R"("version": 2)"), ": version: 2 needs a newer gnomon"},
      {with(R"("verdict")", R"("verdict": "fail", "verdict")"),
       R"(: cases[0]: the key "verdict" appears twice)"},
      {with(R"("verdict")", R"("verdikt")"), R"(: cases[0]: unknown key "verdikt")"},
      {with(R"("scope")", R"("scopes")"),
       R"(: unknown key "scopes"; the nearest known one is "scope")"},
      {with(R"("flaky")", R"("flakey")"), R"(: cases[0]: unknown key "flakey")"},
      {with(R"("index": 0)", R"("index": -1)"), ": cases[0].index: expected a whole number"},
      {with(R"("shard": 1)", R"("shard": 2)"), ": scope: expected a shard from 1 to shards"},
  };
  ExpectEach({"report", "merge", "r.json"}, "r.json", mistakes);
  ExpectEach({"report", "diff", "gnomon-out", "r.json"}, "r.json", mistakes);
  ExpectRefusal({"report", "merge", "."}, "results.json: cannot read: No such file");
}

TEST_F(InputMistakes, InTextures) {
  scratch.Write("a.json",
                R"({"objects": [{"shape": "box", "material": {"texture": {"file": "t.png"}}}]})");
  ExpectRefusal({"render", "a.json"},
                "a.json: objects[0].material.texture.file: t.png: cannot read: No such file");
  ExpectEach({"render", "a.json"}, "t.png", DamagedPngs(GreyPng(8, 8)));
  ExpectOthersThanFilesRefused({"render", "a.json"}, "t.png");
}

TEST_F(InputMistakes, InMasks) {
  const Words judge{"judge", scratch.Write("a.json", kBoxScene), "--masks", "."};
  scratch.Write("mask-0.png", GreyPng(64, 48));
  ExpectRefusal(judge, "mask-1.png: missing mask");
  ExpectEach(judge, "mask-1.png", DamagedPngs(GreyPng(64, 48)));
  ExpectEach(judge, "mask-1.png",
             {{GreyPng(48, 64), R"(: the mask is 48x64, and the scene's "size" is 64x48)"}});
  ExpectEach(judge, "mask-1.PNG", {{GreyPng(64, 48), ": ambiguous mask: mask-1.png is beside it"}});
  remove(scratch.path() / "mask-1.PNG");
  ExpectOthersThanFilesRefused(judge, "mask-1.png");
}

class GoldenMistakes : public InputMistakes {
 protected:
  GoldenMistakes() {
    create_directory(scratch.path() / "s");
    scratch.Write("s/a.json", FrameText(ClearedFrame(1)));
    EXPECT_EQ(Gnomon({"goldens", "update", "s", "--goldens", "g"}), 0) << err;
  }

  void ExpectProblem(const std::string& message) {
    EXPECT_EQ(Gnomon(check), 1);
    EXPECT_THAT(out, testing::StartsWith("s/a.json: " + message));
    EXPECT_EQ(Gnomon(run), 2);
    EXPECT_THAT(out, HasSubstr(message));
  }

  const Words check{"goldens", "check", "s", "--goldens", "g"};
  const Words run{"run", "s", "--goldens", "g", "--driver", "reference"};
};

TEST_F(GoldenMistakes, InTheManifest) {
  const std::string manifest = Contents("g/manifest.txt");
  const std::vector<Mistake> mistakes{
      {"", ": the file is empty"},
      {Utf16(manifest), kIsUtf16},
      {Replaced(manifest, "version 1", "version 2"),
       R"(:1: expected "gnomon goldens version 1" or)"},
      {manifest.substr(0, manifest.find('\n')), R"(:2: expected "scenes" and their folder)"},
      {manifest.substr(0, manifest.size() - 5), ":7: expected a case"},
      {Replaced(manifest, "a.json", "../a.json"), ":4: expected a case"},
      {manifest + "a.json frame 0123456789abcdef\n", ":8: a.json frame is listed twice"},
  };
  for (const Words& command : {check, run, {"goldens", "update", "s", "--goldens", "g"}}) {
    ExpectEach(command, "g/manifest.txt", mistakes);
  }
  ExpectOthersThanFilesRefused(check, "g/manifest.txt");
}

TEST_F(GoldenMistakes, InAnImage) {
  const std::string file = "g/a.json.end.stencil.png";
  std::vector<Mistake> mistakes = DamagedPngs(Contents(file));
  mistakes.push_back({GreyPng(8, 4), ": its pixels are not those that the manifest lists"});
  const std::string damaged = "damaged golden: " + file;
  for (const auto& [contents, message] : mistakes) {
    scratch.Write(file, contents);
    ExpectProblem(damaged + message);
  }
  remove(scratch.path() / file);
  ExpectProblem(damaged + ": cannot read: No such file");
  remove(scratch.path() / "g/manifest.txt");
  ExpectProblem("missing golden: g/manifest.txt does not list this case");
}

}  // namespace
}  // namespace gnomon
