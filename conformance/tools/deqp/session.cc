#include "conformance/tools/deqp/session.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "conformance/os/interruption.h"
#include "conformance/run/device/identity.h"
#include "conformance/tools/deqp/case_list.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLogNameFile = "log-name.txt";

// Each case's folder is an output of its own, since other processes write other cases meanwhile.
fs::path FolderOf(const fs::path& log_file, const std::string& name) {
  return (log_file.parent_path() / PictureFolder(name)).parent_path();
}

// Writes a case's pictures in its PictureFolder beside the log, and returns their paths from there.
// Throws InputError.
std::vector<std::string> WritePicturesBeside(const fs::path& log_file, const std::string& name,
                                             const Evidence& evidence) {
  OutputFolder folder(FolderOf(log_file, name), "deqp", {});
  folder.Write(kLogNameFile, log_file.filename().string());
  std::vector<std::string> paths;
  ForEachPicture(name, evidence, [&](const std::string& path, const std::string& png) {
    folder.Write(fs::path(paths.emplace_back(path)).filename().string(), png);
  });
  folder.Commit();
  return paths;
}

// Only those of an earlier log of this name: a runner tries a failure again with another log, and
// a flake's pictures should last. Throws InputError.
void RemovePicturesBeside(const fs::path& log_file, const std::string& name) {
  const fs::path folder = FolderOf(log_file, name);
  if (!IsPresent(folder / kLogNameFile) || ReadFile(folder / kLogNameFile) != log_file.filename()) {
    return;
  }
  OutputFolder(folder, "deqp", {}).Commit();
  RemoveIfEmpty(folder);
  RemoveIfEmpty(folder.parent_path());
}

// For each verdict, in their order.
constexpr auto kStatuses =
    Names("Pass", "QualityWarning", "Fail", "NotSupported", "Crash", "Timeout", "InternalError");

// The runner stops at a renderer or a version that has no text.
std::string OrUnknown(const std::string& text) {
  return Trim(PrintableLine(text)).empty() ? "unknown" : text;
}

DeqpResult InfoResult(const std::string& name, const DeviceInfo& device) {
  DeqpResult result{.status = "Pass", .reason = "Pass"};
  if (name.ends_with(".renderer")) {
    result.texts = {OrUnknown(device.renderer), Identity(device)};
  } else if (name.ends_with(".version")) {
    result.texts = {OrUnknown(device.driver_version)};
  } else {
    for (const Capability each : device.profile.capabilities)
      result.texts.emplace_back(NameOf(each));
  }
  return result;
}

DeqpResult JudgedResult(const DeqpSession& session, const std::string& name,
                        const GoldenFolder& goldens, const DeviceUnderTest& device) {
  CaseResult judged;
  std::optional<Evidence> evidence;
  const auto on_evidence = [&](const CaseResult& /*result*/, Evidence kept) {
    evidence = std::move(kept);
  };
  RunCases(std::vector{*std::ranges::find(session.catalogue, name, &Case::name)}, goldens, device,
           {on_evidence, [&](CaseResult result) { judged = std::move(result); }});
  ThrowIfInterrupted();

  DeqpResult result{.status = std::string(kStatuses.at(static_cast<std::size_t>(judged.verdict))),
                    .reason = judged.detail.empty() ? "Pass" : judged.detail,
                    .texts = ExplainingLines(judged)};
  std::vector<std::string>& texts = result.texts;
  texts.insert(texts.begin(), {judged.purpose, judged.remark});
  try {
    if (evidence) {
      for (const std::string& path : WritePicturesBeside(session.log_file, name, *evidence)) {
        texts.push_back("Picture: " + path);
      }
    } else {
      RemovePicturesBeside(session.log_file, name);
    }
  } catch (const InputError& error) {  // If it ended the process, a runner would blame the device.
    texts.push_back(fmt::format("No pictures: {}", error.what()));
  }
  for (const std::string_view line : SplitLines(judged.log))
    texts.push_back(fmt::format("Driver: {}", line));
  if (judged.verdict != Verdict::kPass)
    texts.push_back("Repeat: " + RepeatCommand(session.about, judged));
  return result;
}

// A runner takes "Test case 'NAME'.." anywhere in a line for the start of a case.
std::string ResultLine(const DeqpResult& result) {
  std::string reason = PrintableLine(result.reason);
  std::ranges::replace(reason, '\'', '`');
  return fmt::format("  {} ({})\n", result.status, reason);
}

bool IsFailure(const DeqpResult& result) {
  return result.status != "Pass" && result.status != "QualityWarning" &&
         result.status != "NotSupported";
}

}  // namespace

bool RunDeqpSession(const DeqpSession& session, std::span<const std::string> names,
                    const GoldenFolder& goldens, const DeviceUnderTest& device, std::ostream& out) {
  QpaLog log(session.log_file);
  tbb::task_arena one_thread(1);  // The runner starts a process for each core.
  std::size_t failures = 0;
  for (const std::string& name : names) {
    out << "\nTest case '" << name << "'..\n" << std::flush;
    const DeqpResult result = one_thread.execute([&] {
      return IsInfoCase(name) ? InfoResult(name, session.about.device)
                              : JudgedResult(session, name, goldens, device);
    });
    log.Add(name, result);
    out << ResultLine(result) << std::flush;
    if (IsFailure(result)) ++failures;
  }
  log.End();
  out << fmt::format("\nDONE! {} of {} cases failed.\n", failures, names.size());
  return failures == 0;
}

}  // namespace gnomon
