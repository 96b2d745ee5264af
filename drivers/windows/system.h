// What every Windows driver asks of the system.
#pragma once

#include <windows.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace gnomon::windows {

// Throws "CALL failed: 0x..." for a failure.
void Check(HRESULT result, std::string_view call);

bool IsWinesOwn(HMODULE library);

using Export = void (*)();

// Throws if the library lacks it.
Export ExportOf(HMODULE library, const char* name);

template <class Function>
Function ExportOf(HMODULE library, const char* name) {
  return reinterpret_cast<Function>(ExportOf(library, name));
}

// Null if the address lies in none.
HMODULE LibraryHolding(const void* address);

std::filesystem::path FileOf(HMODULE library);
std::string PathOf(HMODULE library);  // In UTF-8.

// Empty on Windows itself.
std::string WineVersion();

std::string Utf8(std::wstring_view text);

// A hidden window without a border. Some APIs need one even to draw off screen.
class Window {
 public:
  explicit Window(int width = 64, int height = 64);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  HWND handle() const { return handle_; }

 private:
  HWND handle_;
};

}  // namespace gnomon::windows
