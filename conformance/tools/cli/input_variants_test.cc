// A file as people save it gives the same result as a clean one.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

std::string WithLineEnds(std::string_view text, std::string_view line_end) {
  std::string result;
  for (const char& c : text) result += c == '\n' ? line_end : std::string_view(&c, 1);
  return result;
}

// As Windows PowerShell writes it.
std::string InUtf16(const std::string& text) {
  std::string bytes = "\xff\xfe";
  for (const char16_t unit : std::filesystem::path(text).u16string()) {
    bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  }
  return bytes;
}

// Of a text that ends with a line end.
std::vector<std::string> VariantsOf(const std::string& text) {
  const std::string mark = "\xef\xbb\xbf";
  return {WithLineEnds(text, "\r\n"),
          WithLineEnds(text, "\r"),
          mark + text,
          InUtf16(text),
          "\n \n" + WithLineEnds(text, "\n\n\t\n"),
          WithLineEnds(text, " \t\n"),
          " " + WithLineEnds(text, "\n  "),
          text.substr(0, text.size() - 1),
          mark + "\r\n" + WithLineEnds(text, " \r\n\r\n")};
}

class InputVariants : public ProgramTest {
 protected:
  // Leaves the clean file's result in `out`.
  void ExpectSameResult(const Words& command, const std::string& file, const std::string& clean) {
    scratch.Write(file, clean);
    EXPECT_EQ(Gnomon(command), 0) << err;
    const std::string expected = out;
    for (const std::string& variant : VariantsOf(clean)) {
      scratch.Write(file, variant);
      EXPECT_EQ(Gnomon(command), 0) << err << variant;
      EXPECT_EQ(out, expected) << variant;
    }
  }
};

TEST_F(InputVariants, OfScenesAndFrames) {
  const std::string scene = R"(// A comment.
{"$schema": "scene.schema.json", /* Another. */ "size": [8, 8],
 "lights": [{"type": "point", "position": [0.5, 9, 0]}],
 "objects": [{"shape": "box", "detail": 1}]}
)";
  ExpectSameResult({"frame", "a.json"}, "a.json", scene);
  const std::string frame = out;
  ExpectSameResult({"frame", "a.json"}, "a.json", "// A comment.\n" + frame);
  EXPECT_EQ(out, frame);
}

// The exit status is 0 only if the entry is read.
TEST_F(InputVariants, OfBaselines) {
  const Words run{"run",   FrameFile("scribble"), "--driver-command", scripted, "--baseline",
                  "b.txt", "--no-diagnosis"};
  for (const std::string& variant : VariantsOf("scribble.json,Fail\n# Why.\nother,Skip\n")) {
    scratch.Write("b.txt", variant);
    EXPECT_EQ(Gnomon(run), 0) << err << variant;
  }
  scratch.Write("b.txt", "");
  EXPECT_EQ(Gnomon(run), 1);
}

TEST_F(InputVariants, OfCaseLists) {
  ExpectSameResult({"--deqp-caselist-file=c.txt", "--deqp-runmode=stdout-caselist"}, "c.txt",
                   "depth.clamp.far\n# A comment.\ndepth.clamp.near\n");
  EXPECT_THAT(out, HasSubstr("TEST: depth.clamp.far\nTEST: depth.clamp.near\n"));
  EXPECT_EQ(err, "");
}

TEST_F(InputVariants, OfManifestsAndResults) {
  create_directory(scratch.path() / "my scènes");
  scratch.Write("my scènes/é b.JSON", FrameText(ClearedFrame(1)));
  ASSERT_EQ(Gnomon({"goldens", "update", "my scènes", "--goldens", "g é"}), 0) << err;
  ExpectSameResult({"goldens", "check", "my scènes", "--goldens", "g é"}, "g é/manifest.txt",
                   Contents("g é/manifest.txt"));
  EXPECT_THAT(out, HasSubstr("1 of 1 cases match"));

  ASSERT_EQ(Gnomon({"run", "my scènes", "--goldens", "g é", "--driver", "reference"}), 0) << err;
  ExpectSameResult({"report", "diff", "gnomon-out", "r é.JSON"}, "r é.JSON",
                   Contents("gnomon-out/results.json"));
  EXPECT_THAT(out, HasSubstr("differ in 0 of 1 cases"));
}

TEST_F(InputVariants, OfTheNamesOfTexturesAndMasks) {
  create_directory(scratch.path() / "à b");
  scratch.Write("à b/ü x.PNG", EncodePng(Image<Rgba8>::Filled(2, 2, {9, 8, 7, 255})));
  scratch.Write("à b/é.JSON",
                R"({"size": [32, 32], "lights": [{"type": "point", "position": [2, 9, 0]}],
    "objects": [{"shape": "sheet", "scale": 9, "material": {"texture": {"file": "ü x.PNG"}}},
                {"shape": "box", "translate": [0, 2, 0]}]})");
  ASSERT_EQ(Gnomon({"render", "à b/é.JSON", "--out", "m é"}), 0) << err;
  rename(scratch.path() / "m é/stencil-0.png", scratch.path() / "m é/mask-0.PNG");
  EXPECT_EQ(Gnomon({"judge", "à b/é.JSON", "--masks", "m é"}), 0) << err << out;
}

// German has a decimal comma, and Latin-1 no character for what UTF-8 spells in two bytes.
TEST_F(InputVariants, OfTheLocale) {
  ASSERT_EQ(Shell("localedef -i de_DE -f ISO-8859-1 ./de_DE"), 0) << err;
  const std::string locales = "LOCPATH=" + ShellCommand({scratch.path()});
  ASSERT_EQ(Shell(locales + " LC_ALL=de_DE env printf %.1f 1"), 0);
  ASSERT_EQ(out, "1,0");
  scratch.Write("é.json", R"({"size": [8, 8], "ambient": [0.25, 0.5, 1e-1],
    "objects": [{"shape": "box", "detail": 1, "spin": [0, 10.5, 0]}]})");
  scratch.Write("b.txt", "é.json,Pass,0.25\n");

  const auto results_in = [&](const std::string& locale) {
    const std::string gnomon = locales + " LC_ALL=" + locale + " " + ShellCommand({program});
    EXPECT_EQ(Shell(gnomon + " run é.json --driver reference --baseline b.txt --timeout 30.5"), 0)
        << err;
    EXPECT_EQ(Shell(gnomon + " report diff gnomon-out gnomon-out"), 0) << err;
    EXPECT_EQ(Shell(gnomon + " render é.json --time 1.5"), 0) << err;
    EXPECT_EQ(Shell(gnomon + " frame é.json"), 0) << err;
    return out + Contents("gnomon-render/color.png");
  };
  const std::string expected = results_in("C");
  for (const char* locale : {"C.UTF-8", "de_DE", "no_SUCH.locale"}) {
    EXPECT_EQ(results_in(locale), expected) << locale;
  }
}

}  // namespace
}  // namespace gnomon
