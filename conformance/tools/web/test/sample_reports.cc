// For report_test.js: writes reports of made-up runs, and their matrix, into the folder given.
#include <filesystem>
#include <iostream>
#include <vector>

#include "conformance/tools/report/report_files.h"
#include "reference/base/files.h"

namespace gnomon {
namespace {

constexpr const char* kMarkup = R"(</script><script>window.hacked = "a'b"</script>{{x}})";

// 8 by 4 pixels. In each plane (5, 2) is wrong and (1, 1) is free.
Evidence SampleEvidence() {
  CapturedPlanes planes{.name = "end",
                        .color = Image<Rgba8>::Filled(8, 4, {200, 100, 50, 0}),
                        .depth = Image<StoredDepth>::Filled(8, 4, kMaxD24),
                        .stencil = Image<std::uint8_t>::Filled(8, 4, 1)};
  Evidence evidence{.expected = {planes}};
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

// Only the first few cases get their pictures.
void Write(const RunReport& report, const std::filesystem::path& path) {
  OutputFolder folder(path, "run", {"results.json", "junit.xml", kPageFile, "images/"});
  for (std::size_t i = 0; i < 3; ++i) WritePictures(report.cases[i].name, SampleEvidence(), folder);
  WriteReport(report, folder);
  folder.Commit();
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
