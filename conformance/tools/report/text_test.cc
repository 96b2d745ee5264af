#include <gmock/gmock.h>

#include "conformance/tools/report/page_parts.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

TEST(Text, OnlyWhatXmlAndTerminalsCannotTakeIsReplaced) {
  EXPECT_EQ(Printable("é\t¡\r\n"), "é\t¡\n");
  EXPECT_EQ(Printable(std::string("a\0b", 3)), "a\uFFFDb");
  EXPECT_EQ(Printable("\x1b|\x7f|\xff|\xc2\x9b|\xef\xbf\xbf"),
            "\uFFFD|\uFFFD|\uFFFD|\uFFFD|\uFFFD");
  EXPECT_EQ(PrintableLine("a\nb\tc"), "a b c");
}

TEST(Text, ShellWordsAreQuotedWhereNeeded) {
  EXPECT_EQ(ShellCommand({"./a-b", "x:y", "", "it's $HOME", "*"}),
            R"(./a-b x:y '' 'it'\''s $HOME' '*')");
}

TEST(Text, ASlugIsSafeShortAndDistinct) {
  EXPECT_EQ(Slug("stencil.ops.incr_wrap"), "stencil.ops.incr_wrap");
  EXPECT_THAT(Slug("../é #?.json"), testing::MatchesRegex("[a-z0-9_][a-z0-9_.-]*"));
  EXPECT_NE(Slug("a/b.json"), Slug("a b.json"));
  EXPECT_LT(Slug(std::string(999, 'a')).size(), 128);
}

TEST(HtmlTemplate, RepeatsSectionsAndKeepsTextText) {
  const TemplateData data{
      .texts = {{"a", "<'{{a}}\"&"}},
      .sections = {{"s", {{.texts = {{"b", "1"}}}, {.texts = {{"b", "2"}}}}}, {"none", {}}}};
  EXPECT_EQ(FillTemplate("{{a}} {{#s}}[{{b}}]{{/s}}{{#none}}x{{/none}}.", data),
            "&#60;&#39;{{a}}&#34;&#38; [1][2].");
  EXPECT_THROW(FillTemplate("{{b}}", data), std::out_of_range);
  EXPECT_THROW(FillTemplate("{{#s}}", data), std::out_of_range);
}

}  // namespace
}  // namespace gnomon
