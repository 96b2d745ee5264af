#include "drivers/d3d9/display_lock.h"

#include <windows.h>

#include <array>
#include <stdexcept>
#include <string>

#include "drivers/windows/system.h"

namespace gnomon::d3d9 {
namespace {

// Whoever waits for the display's byte holds the queue's, so that newcomers cannot starve it.
constexpr DWORD kQueueByte = 0;
constexpr DWORD kDisplayByte = 1;

constexpr std::chrono::seconds kPatience{45};

HANDLE OpenLockFile() {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  GetTempPathW(folder.size(), folder.data());
  const std::wstring path = std::wstring(folder.data()) + L"gnomon-display.lock";
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                  nullptr, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    const DWORD error = GetLastError();
    throw std::runtime_error("cannot open " + windows::Utf8(path) + ": error " +
                             std::to_string(error));
  }
  return file;
}

void LockByte(HANDLE file, DWORD byte, bool alone) {
  const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (alone ? LOCKFILE_EXCLUSIVE_LOCK : 0);
  WaitFor("another Direct3D driver process to give up the display", kPatience, [&] {
    OVERLAPPED place{};
    place.Offset = byte;
    return LockFileEx(file, flags, 0, 1, 0, &place) != FALSE;
  });
}

}  // namespace

bool HappensWithin(std::chrono::seconds limit, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (true) {
    MSG message{};
    while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE) != FALSE) DispatchMessageA(&message);
    if (done()) return true;
    if (std::chrono::steady_clock::now() > deadline) return false;
    Sleep(10);
  }
}

DisplayLock::DisplayLock(bool alone) : file_(OpenLockFile(), CloseHandle) {
  LockByte(file_.get(), kQueueByte, /*alone=*/true);
  LockByte(file_.get(), kDisplayByte, alone);
  UnlockFile(file_.get(), kQueueByte, 0, 1, 0);
}

}  // namespace gnomon::d3d9
