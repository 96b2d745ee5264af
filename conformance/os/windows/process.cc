#include "conformance/os/process.h"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cwchar>
#include <optional>

#include "conformance/os/quoting.h"
#include "conformance/os/windows/pipes.h"
#include "conformance/os/windows/system_folder.h"

namespace gnomon {
namespace {

// Windows wants the variables in this order, and takes names that differ in case for the same.
struct LessIgnoringCase {
  bool operator()(const std::wstring& a, const std::wstring& b) const {
    return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};

std::wstring EnvironmentBlock(const std::map<std::string, std::string>& defaults,
                              const std::map<std::string, std::string>& replaced) {
  std::map<std::wstring, std::wstring, LessIgnoringCase> variables;
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (const wchar_t* each = own.get(); *each != 0; each += std::wcslen(each) + 1) {
    const std::wstring text = each;
    const std::size_t equals = text.find('=', 1);  // A drive's current folder is named as in =C:.
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  for (const auto& [name, value] : defaults) variables.emplace(Wide(name), Wide(value));
  for (const auto& [name, value] : replaced) variables[Wide(name)] = Wide(value);
  std::wstring block;
  for (const auto& [name, value] : variables)
    block.append(name).append(L"=").append(value) += L'\0';
  return block;
}

// cmd.exe is no C program: after /s /c, it takes all between the outer quotes as it stands.
std::string CommandLineOf(std::vector<std::string> command) {
  if (command != InShell(command.back())) return LineForWindowsProgram(command);
  const std::string line = command.back();
  command.pop_back();
  return fmt::format("{} \"{}\"", LineForWindowsProgram(command), line);
}

// Its processes die when its handle is closed, however this process ends. One that crashes shows no
// dialog.
Handle NewJob() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (!job || SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                      sizeof limits) == FALSE) {
    throw std::system_error(LastWindowsError(), "cannot make a job object");
  }
  return job;
}

// The program is in the job from its first moment, and inherits no other thread's pipes. A hidden
// console of its own keeps it out of Ctrl-C's reach.
Handle StartInJob(const std::vector<std::string>& command, std::wstring environment, HANDLE job,
                  std::array<HANDLE, 3> streams) {
  const auto check = [&](BOOL done) {
    if (done != FALSE) return;
    const std::error_code error = LastWindowsError();
    throw std::system_error(error, "cannot start " + command.front());
  };
  constexpr DWORD_PTR kJobList = 0x2000d;  // PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW 10 lacks.
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
  std::vector<std::byte> room(size);
  auto* list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
  check(InitializeProcThreadAttributeList(list, 2, 0, &size));
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)>
      owner(list, DeleteProcThreadAttributeList);
  check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(streams.data()), sizeof streams, nullptr,
                                  nullptr));
  check(UpdateProcThreadAttribute(list, 0, kJobList, static_cast<void*>(&job), sizeof job, nullptr,
                                  nullptr));

  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0];
  startup.StartupInfo.hStdOutput = streams[1];
  startup.StartupInfo.hStdError = streams[2];
  startup.lpAttributeList = list;
  std::wstring line = Wide(CommandLineOf(command));
  PROCESS_INFORMATION started{};
  check(CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                       CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       environment.data(), nullptr, &startup.StartupInfo, &started));
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

}  // namespace

std::vector<std::string> InShell(const std::string& line) {
  return {(SystemFolder() / "cmd.exe").string(), "/d", "/s", "/c", line};
}

struct Process::Parts {
  WritingPipe input;
  ReadingPipe output;
  ReadingPipe errors;
  Handle job = NewJob();
  Handle process;
  std::optional<DWORD> status;
};

Process::Process(const std::vector<std::string>& command,
                 const std::map<std::string, std::string>& defaults)
    : parts_(std::make_unique<Parts>()) {
  // The child inherits this. Without it, a missing DLL would wait in a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  auto& [input, output, errors, job, process, status] = *parts_;
  const auto [words, replaced] = WithoutEnv(command);
  process =
      StartInJob(words, EnvironmentBlock(defaults, replaced), job.get(),
                 {input.other_end().get(), output.other_end().get(), errors.other_end().get()});
  for (Handle* end : {&input.other_end(), &output.other_end(), &errors.other_end()}) end->reset();
}

Process::~Process() = default;

bool Process::Read(Stream stream, std::string& bytes) {
  return (stream == Stream::kOutput ? parts_->output : parts_->errors).Read(bytes, kBlockBytes);
}

std::size_t Process::Offer(std::string_view input) { return parts_->input.Offer(input); }

void Process::CloseInput() { parts_->input.Close(); }

void Process::Wait(bool for_room) {
  auto& [input, output, errors, job, process, status] = *parts_;
  std::vector<HANDLE> events{process.get()};
  for (ReadingPipe* pipe : {&output, &errors}) {
    pipe->Watch();
    if (pipe->open()) events.push_back(pipe->event());
  }
  if (for_room && input.open()) events.push_back(input.event());
  WaitForMultipleObjects(events.size(), events.data(), FALSE, kWaitMilliseconds);
  output.Cancel();
  errors.Cancel();
}

bool Process::HasEnded() {
  if (!parts_->status && WaitForSingleObject(parts_->process.get(), 0) == WAIT_OBJECT_0) {
    GetExitCodeProcess(parts_->process.get(), &parts_->status.emplace());
  }
  return parts_->status.has_value();
}

std::string Process::Ending() const {
  const DWORD status = *parts_->status;
  // Such a status is an NTSTATUS, which people know in hexadecimal.
  if (status >= 0x8000'0000) return fmt::format("was ended by exception {:#x}", status);
  return fmt::format("exited with status {}", status);
}

bool Process::Succeeded() const { return parts_->status == 0; }

void Process::Terminate() { Kill(); }

void Process::Kill() { TerminateJobObject(parts_->job.get(), 1); }

}  // namespace gnomon
