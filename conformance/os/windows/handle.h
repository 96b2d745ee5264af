#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

namespace gnomon {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Null for either of the values by which Windows reports a failure.
inline Handle Own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

inline std::error_code LastWindowsError() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

// From UTF-8, with U+FFFD for what is not.
inline std::wstring Wide(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

}  // namespace gnomon
