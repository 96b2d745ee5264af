#include "conformance/os/system.h"

#include <fmt/format.h>

#include <utility>

#include "conformance/os/windows/handle.h"
#include "conformance/os/windows/system_folder.h"

namespace gnomon {
namespace {

Handle OpenFileOrFolder(const std::filesystem::path& path, DWORD access) {
  return Own(CreateFileW(path.c_str(), access,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                         OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

}  // namespace

// Windows cannot lock a folder, and its lock on a file would keep out readers. So the lock is an
// object named after the file's identity, which lasts as long as its handle.
std::optional<FileLock> TryToLock(const std::filesystem::path& path) {
  BY_HANDLE_FILE_INFORMATION file{};
  // Some network file systems give no identity, which is no reason to refuse them.
  if (GetFileInformationByHandle(OpenFileOrFolder(path, 0).get(), &file) == FALSE ||
      (file.nFileIndexHigh == 0 && file.nFileIndexLow == 0)) {
    return FileLock();
  }
  const std::string name = fmt::format(R"(Global\gnomon-{}-{}-{})", file.dwVolumeSerialNumber,
                                       file.nFileIndexHigh, file.nFileIndexLow);
  Handle lock(CreateMutexA(nullptr, FALSE, name.c_str()));
  const DWORD error = GetLastError();  // Access is denied if it is another user's.
  if (error == ERROR_ALREADY_EXISTS || error == ERROR_ACCESS_DENIED) return std::nullopt;
  return FileLock(std::move(lock));
}

std::error_code WhyFolderIsUnwritable(const std::filesystem::path& path) {
  if (OpenFileOrFolder(path, FILE_LIST_DIRECTORY | FILE_ADD_FILE) == nullptr) {
    return LastWindowsError();
  }
  std::error_code error;
  if (is_directory(path, error) || error) return error;
  return std::make_error_code(std::errc::not_a_directory);
}

std::filesystem::path ProgramPath() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
  return path;
}

std::filesystem::path SystemFolder() {
  std::wstring path(MAX_PATH, L'\0');
  path.resize(GetSystemDirectoryW(path.data(), path.size()));
  return path;
}

}  // namespace gnomon
