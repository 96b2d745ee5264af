// No driver links a graphics library, so that a user's own can take its place: those in the folder
// GNOMON_DLL_DIR, a Windows path. They may have Debian's names, such as d3d9.dll.so.
#pragma once

#include <windows.h>

#include <string>

namespace gnomon::windows {

bool HasDllFolder();
bool DllFolderHolds(const std::string& name);

// Loads it for the life of the process. If there is a folder, it must load from there, or this
// throws.
HMODULE LoadGraphicsLibrary(const std::string& name);

// The library's path as the user knows it, which is not that of a renamed copy.
std::string SourceOf(HMODULE library);

// The contents of its file.
std::string BytesOf(HMODULE library);

}  // namespace gnomon::windows
