#include "conformance/os/windows/pipes.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace gnomon {
namespace {

constexpr DWORD kPipeBytes = 1 << 20;

Handle OwnPartOfPipe(HANDLE handle) {
  Handle owned = Own(handle);
  if (!owned) throw std::system_error(LastWindowsError(), "cannot make a pipe");
  return owned;
}

}  // namespace

// A pipe without a name cannot overlap. Nobody else can join this one, as it has one instance.
OverlappedPipe::OverlappedPipe(bool inbound) {
  std::random_device random;
  const std::string name =
      fmt::format(R"(\\.\pipe\gnomon-{}-{}-{})", GetCurrentProcessId(), random(), random());
  const DWORD direction = inbound ? PIPE_ACCESS_INBOUND : PIPE_ACCESS_OUTBOUND;
  end_ = OwnPartOfPipe(CreateNamedPipeA(
      name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeBytes, kPipeBytes, 0, nullptr));
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const DWORD access =
      inbound ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ | FILE_WRITE_ATTRIBUTES;
  other_end_ =
      OwnPartOfPipe(CreateFileA(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr));
  event_ = OwnPartOfPipe(CreateEventW(nullptr, TRUE, TRUE, nullptr));
}

void OverlappedPipe::Cancel() {
  if (!pending_) return;
  pending_ = false;
  CancelIoEx(end(), &operation_);
  DWORD count = 0;
  GetOverlappedResult(end(), &operation_, &count, TRUE);
}

void OverlappedPipe::Close() {
  Cancel();
  end_.reset();
}

OVERLAPPED* OverlappedPipe::NewOperation() {
  operation_ = {};
  operation_.hEvent = event();
  return &operation_;
}

void OverlappedPipe::Started(BOOL done) {
  pending_ = done == FALSE && GetLastError() == ERROR_IO_PENDING;
  if (done == FALSE && !pending_) Close();
}

bool OverlappedPipe::IsBusy() {
  if (!pending_) return false;
  DWORD count = 0;
  const BOOL done = GetOverlappedResult(end(), &operation_, &count, FALSE);
  if (done == FALSE && GetLastError() == ERROR_IO_INCOMPLETE) return true;
  pending_ = false;
  if (done == FALSE) Close();
  return false;
}

// Bytes stay in the pipe until they are asked for. So all that the child has written is seen, which
// would not be sure if a read were always under way.
bool ReadingPipe::Read(std::string& bytes, std::size_t most) {
  DWORD count = 0;
  if (open() && PeekNamedPipe(end(), nullptr, 0, nullptr, &count, nullptr) == FALSE) Close();
  if (count == 0) return false;
  count = std::min<std::size_t>(count, most);
  const std::size_t before = bytes.size();
  bytes.resize(before + count);
  OVERLAPPED* operation = NewOperation();
  const bool started = ::ReadFile(end(), &bytes[before], count, nullptr, operation) != FALSE ||
                       GetLastError() == ERROR_IO_PENDING;
  if (!started || GetOverlappedResult(end(), operation, &count, TRUE) == FALSE) count = 0;
  bytes.resize(before + count);
  return count > 0;
}

// A read of no bytes ends when there are some.
void ReadingPipe::Watch() {
  static char nothing = 0;
  if (open()) Started(::ReadFile(end(), &nothing, 0, nullptr, NewOperation()));
}

std::size_t WritingPipe::Offer(std::string_view bytes) {
  if (bytes.empty() || IsBusy() || !open()) return 0;
  block_ = bytes.substr(0, kPipeBytes);
  Started(::WriteFile(end(), block_.data(), block_.size(), nullptr, NewOperation()));
  return open() ? block_.size() : 0;
}

}  // namespace gnomon
