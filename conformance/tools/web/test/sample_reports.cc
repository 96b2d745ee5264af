// For report_test.js: writes reports of made-up runs, and their matrix, into the folder given.
#include <filesystem>
#include <iostream>
#include <random>
#include <vector>

#include "conformance/judge/finding_text.h"
#include "conformance/tools/report/report_files.h"
#include "reference/base/files.h"

namespace gnomon {
namespace {

constexpr const char* kMarkup = R"(</script><script>window.hacked = "a'b"</script>{{x}})";

// Nothing but these values.
PermittedPlanes Exactly(const CapturedPlanes& planes, int width, int height) {
  PermittedPlanes permitted{.stencil = planes.stencil};
  permitted.free.resize(height);
  permitted.depth = {width, height, {}};
  for (const StoredDepth depth : planes.depth.pixels)
    permitted.depth.pixels.push_back({depth, depth});
  permitted.color = {width, height, {}};
  for (const auto& [r, g, b, a] : planes.color.pixels)
    permitted.color.pixels.push_back({{{r, r}, {g, g}, {b, b}, {a, a}}});
  return permitted;
}

// 8 by 4 pixels. In each plane (5, 2) is wrong and (1, 1) is free.
Evidence SampleEvidence() {
  CapturedPlanes planes{.name = "end",
                        .color = Image<Rgba8>::Filled(8, 4, {200, 100, 50, 0}),
                        .depth = Image<StoredDepth>::Filled(8, 4, kMaxD24),
                        .stencil = Image<std::uint8_t>::Filled(8, 4, 1)};
  Evidence evidence{.expected = {planes}, .permitted = {Exactly(planes, 8, 4)}};
  StencilSet counts;
  for (const std::uint8_t count : {0, 1, 2, 200, 255}) counts.Insert(count);
  evidence.permitted[0].Set(1, 1, {{{199, 201}, {100, 100}, {0, 255}, {0, 1}}}, {0x800000, kMaxD24},
                            counts);
  planes.color.at(5, 2) = {1, 2, 3, 4};
  planes.depth.at(5, 2) = 0x400000;
  planes.stencil.at(5, 2) = 254;
  evidence.actual = {planes};
  auto marks = Image<PixelMark>::Filled(8, 4);
  marks.at(5, 2) = PixelMark::kWrong;
  marks.at(1, 1) = PixelMark::kFree;
  for (const Plane plane : {Plane::kStencil, Plane::kColor, Plane::kDepth}) {
    evidence.findings.push_back({.plane = plane, .marks = marks});
  }
  return evidence;
}

CaseResult Failure(const std::string& name, const std::string& diagnosis) {
  CaseResult result{.name = name, .verdict = Verdict::kFail, .diagnosis = {diagnosis}};
  for (const Finding& finding : SampleEvidence().findings) {
    result.mismatches.push_back({"end", finding.plane, 1, 0, 5, 2, "x", "y", 8, 4});
  }
  return result;
}

// Samples 1 and 3 of a 16-bit depth are wrong, each at its own pixel.
void WriteMultisampled(const std::filesystem::path& path) {
  Evidence evidence;
  CaseResult result{.name = "samples", .verdict = Verdict::kFail};
  for (const int sample : {1, 3}) {
    CapturedPlanes planes{.name = "end-s" + std::to_string(sample),
                          .depth = Image<StoredDepth>::Filled(8, 4, 0xffff)};
    auto marks = Image<PixelMark>::Filled(8, 4);
    marks.at(sample, 0) = PixelMark::kWrong;
    evidence.findings.push_back(
        {.capture = evidence.actual.size(), .plane = Plane::kDepth, .marks = marks});
    evidence.expected.push_back(planes);
    evidence.permitted.push_back(Exactly(planes, 8, 4));
    planes.depth.at(sample, 0) = 0;
    evidence.actual.push_back(planes);
    result.mismatches.push_back(
        {planes.name, Plane::kDepth, 1, 0, sample, 0, "x", "y", 8, 4, "", DepthFormat::kD16});
  }
  OutputFolder folder(path, "run", {"results.json", "junit.xml", kPageFile, "images/"});
  WritePictures(result.name, evidence, folder);
  WriteReport({.cases = {result}}, folder);
  folder.Commit();
}

// A row of random depths in each format, each with its own range. depths.txt has a line for each
// pixel, with the judge's own words for its value and for what is permitted.
void WriteDepths(const std::filesystem::path& path) {
  constexpr int kWidth = 300;  // More ranges than one byte can number.
  std::mt19937 random(1);      // NOLINT(*-msc32-c, *-msc51-cpp, *-random-generator-seed)
  Evidence evidence;
  CaseResult result{.name = "depths", .verdict = Verdict::kFail};
  std::string lines;
  for (const DepthFormat format : {DepthFormat::kD16, DepthFormat::kD24S8, DepthFormat::kD32FS8}) {
    const StoredDepth top = FarthestDepth(format);
    CapturedPlanes planes{.name = std::string(NameOf(format)),
                          .depth = Image<StoredDepth>::Filled(kWidth, 1)};
    PermittedPlanes permitted = Exactly(planes, kWidth, 1);
    for (int x = 0; x < kWidth; ++x) {
      // The shortest digits of a float's powers of two are the hardest to find.
      const bool power = IsFloat(format) && x < 128;
      const StoredDepth depth = power ? x << 23 : (random() % top) >> (x % 3 * 6);
      planes.depth.at(x, 0) = depth;
      permitted.depth.at(x, 0) = {depth / 2, std::min<StoredDepth>(depth + x, top)};
      lines += DepthText(depth, format) + "\t" +
               PermittedText(permitted, Plane::kDepth, x, 0, format) + "\n";
    }
    evidence.findings.push_back({.capture = evidence.actual.size(),
                                 .plane = Plane::kDepth,
                                 .marks = Image<PixelMark>::Filled(kWidth, 1)});
    evidence.expected.push_back(planes);
    evidence.actual.push_back(planes);
    evidence.permitted.push_back(permitted);
    result.mismatches.push_back(
        {planes.name, Plane::kDepth, 1, 0, 0, 0, "x", "y", kWidth, 1, "", format});
  }
  OutputFolder folder(path, "run", {"results.json", "junit.xml", kPageFile, "images/"});
  WritePictures(result.name, evidence, folder);
  WriteReport({.cases = {result}}, folder);
  folder.Commit();
  WriteFile(path / "depths.txt", lines);
}

// Only the first few cases get their pictures.
void Write(const RunReport& report, const std::filesystem::path& path) {
  OutputFolder folder(path, "run", {"results.json", "junit.xml", kPageFile, "images/"});
  for (std::size_t i = 0; i < 3; ++i) WritePictures(report.cases[i].name, SampleEvidence(), folder);
  WriteReport(report, folder);
  folder.Commit();
}

// Runs of one driver, and their matrix. The first has a known failure, which the diagnosis took
// for another bug.
void WriteTwins(const std::filesystem::path& root) {
  RunReport known{.driver = "twin",
                  .device = {.driver_version = "1.0"},
                  .known_device = true,
                  .cases = {Failure("old", ""),
                            Failure("new.1", ""),
                            Failure("new.2", ""),
                            {.name = "so so"},
                            {.name = "all well"}}};
  known.cases[0].known_cause = "Cracks on edges.";
  known.bugs = {{.trigger = "a draw", .cases = {"new.1", "new.2", "old"}}};
  for (int i = 0; i < 3; ++i) known.cases[i].diagnosis = {ClaimText(known.bugs[0])};
  Write(known, root / "known");
  RunReport newer = known;
  newer.device.driver_version = "2.0";
  newer.cases[0] = {.name = "old"};
  newer.cases[3].verdict = Verdict::kWarn;
  RunReport altered = newer;
  altered.environment = {{"MODE", "fast"}};
  RunReport faulty = known;
  faulty.injected = "F3: Its description";
  const std::vector<MatrixColumn> columns{
      {&known, "known"}, {&newer, "known"}, {&altered, "known"}, {&faulty, "known"}};
  WriteFile(root / "twins.html", MatrixPage(columns));
}

void WriteSamples(const std::filesystem::path& root) {
  const RunReport small{.driver = "small",
                        .device = {.renderer = kMarkup},
                        .program = "gnomon",
                        .cases = {Failure("alone", "A rare fault"),
                                  Failure(kMarkup, "A common fault"),
                                  Failure("second", "A common fault"),
                                  {.name = "dies", .verdict = Verdict::kCrash, .log = kMarkup},
                                  {.name = "fine", .purpose = kMarkup},
                                  {.name = "lacking", .verdict = Verdict::kUnsupported}}};
  RunReport large{.driver = "large", .cases = {Failure("second", "A fault")}};
  for (int i = 1; i < 500; ++i)
    large.cases.push_back(Failure("bad." + std::to_string(i), "A fault"));
  for (int i = 0; i < 20'000; ++i) {
    large.cases.push_back(
        {.name = "good." + std::to_string(i), .purpose = "A random frame", .free_pixel_share = 0});
  }
  Write(small, root / "small #1");
  Write(large, root / "large");
  WriteMultisampled(root / "samples");
  WriteDepths(root / "depths");
  WriteTwins(root);
  const std::vector<MatrixColumn> columns{{&small, "small #1"}, {&large, "large"}};
  WriteFile(root / "matrix.html", MatrixPage(columns));
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) {
  try {
    if (argc != 2) return 2;
    gnomon::WriteSamples(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
