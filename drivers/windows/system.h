// What every Windows driver asks of the system.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>

namespace gnomon::windows {

// Throws "CALL failed: 0x..." for a failure.
void Check(HRESULT result, std::string_view call);

// Loads a graphics library for the life of the process. No driver links one, so that a user's own
// can take its place: one in the folder GNOMON_DLL_DIR, a Windows path, must load, or this throws.
HMODULE LoadGraphicsLibrary(const std::string& name);

bool IsWinesOwn(HMODULE library);

using Export = void (*)();

// Throws if the library lacks it.
Export ExportOf(HMODULE library, const char* name);

template <class Function>
Function ExportOf(HMODULE library, const char* name) {
  return reinterpret_cast<Function>(ExportOf(library, name));
}

std::string PathOf(HMODULE library);

// Empty on Windows itself.
std::string WineVersion();

std::string Utf8(std::wstring_view text);

}  // namespace gnomon::windows
