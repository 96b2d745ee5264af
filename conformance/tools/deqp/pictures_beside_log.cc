#include "conformance/tools/deqp/pictures_beside_log.h"

#include "conformance/run/goldens/png.h"
#include "conformance/tools/report/output_folder.h"
#include "conformance/tools/report/pictures.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLogNameFile = "log-name.txt";

// Each case's folder is an output of its own, since other processes write other cases meanwhile.
fs::path FolderOf(const fs::path& log_file, const std::string& name) {
  return (log_file.parent_path() / PictureFolder(name)).parent_path();
}

}  // namespace

std::vector<std::string> WritePicturesBeside(const fs::path& log_file, const std::string& name,
                                             const Evidence& evidence) {
  OutputFolder folder(FolderOf(log_file, name), "deqp", {});
  folder.Write(kLogNameFile, log_file.filename().string());
  std::vector<std::string> paths;
  for (const Finding& finding : evidence.findings) {
    const CapturedPlanes& actual = evidence.actual[finding.capture];
    const auto pictures = PicturesOf(finding, evidence.expected[finding.capture], actual);
    for (const View view : ValuesOf<View>()) {
      paths.push_back(PicturePath(name, actual.name, finding.plane, view));
      folder.Write(fs::path(paths.back()).filename(),
                   EncodePng(pictures[static_cast<std::size_t>(view)]));
    }
  }
  folder.Commit();
  return paths;
}

void RemovePicturesBeside(const fs::path& log_file, const std::string& name) {
  const fs::path folder = FolderOf(log_file, name);
  if (!IsPresent(folder / kLogNameFile) || ReadFile(folder / kLogNameFile) != log_file.filename()) {
    return;
  }
  OutputFolder(folder, "deqp", {}).Commit();
  RemoveIfEmpty(folder);
  RemoveIfEmpty(folder.parent_path());
}

}  // namespace gnomon
