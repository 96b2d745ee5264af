#include "conformance/tools/report/report_files.h"

#include "conformance/run/goldens/png.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/plane_values.h"

namespace gnomon {
namespace {

constexpr const char* kResultsFile = "results.json";
constexpr const char* kJunitFile = "junit.xml";

}  // namespace

std::vector<std::string> ReportClaims(const std::vector<Case>& cases) {
  std::vector<std::string> claims{kResultsFile, kJunitFile, kPageFile};
  for (const Case& each : cases) claims.push_back(PictureFolder(each.name));
  return claims;
}

void ForEachPicture(const std::string& case_name, const Evidence& evidence,
                    const std::function<void(const std::string&, const std::string&)>& take) {
  for (const Finding& finding : evidence.findings) {
    const CapturedPlanes& actual = evidence.actual[finding.capture];
    const auto pictures = PicturesOf(finding, evidence.expected[finding.capture], actual);
    for (const View view : ValuesOf<View>()) {
      take(PicturePath(case_name, actual.name, finding.plane, view),
           EncodePng(pictures[static_cast<std::size_t>(view)]));
    }
  }
}

void WritePictures(const std::string& case_name, const Evidence& evidence, OutputFolder& folder) {
  ForEachPicture(case_name, evidence,
                 [&](const auto& path, const auto& png) { folder.Write(path, png); });
  for (const Finding& finding : evidence.findings) {
    const CapturedPlanes& actual = evidence.actual[finding.capture];
    folder.Write(ValuesPath(case_name, actual.name, finding.plane),
                 ValuesScript(finding, evidence));
  }
}

void WriteReport(const RunReport& report, OutputFolder& folder) {
  folder.Write(kResultsFile, ResultsJson(report));
  folder.Write(kJunitFile, JunitXml(report));
  folder.Write(kPageFile, Page(report));
}

}  // namespace gnomon
