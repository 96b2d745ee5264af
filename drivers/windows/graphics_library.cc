#include "drivers/windows/graphics_library.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <vector>

#include "drivers/windows/dll_file.h"
#include "drivers/windows/system.h"

namespace gnomon::windows {
namespace {

namespace fs = std::filesystem;

fs::path DllFolder() {
  const wchar_t* folder = _wgetenv(L"GNOMON_DLL_DIR");
  return folder == nullptr ? fs::path() : folder;
}

// The user's file for a library. Debian's name counts only if the plain one is absent.
fs::path FileFor(const fs::path& name) {
  const fs::path plain = DllFolder() / name;
  const fs::path debians = fs::path(plain) += ".so";
  return !fs::exists(plain) && fs::exists(debians) ? debians : plain;
}

std::string Contents(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("cannot read " + Utf8(path.native()));
  return bytes;
}

// The libraries import each other as NAME.dll, so all are copied under those names. The copies'
// folder is named after their contents and each appears at once, so drivers can share them.
fs::path MakeRenamedCopies() {
  std::map<fs::path, fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(DllFolder())) {
    const fs::path name =
        entry.path().extension() == ".so" ? entry.path().stem() : entry.path().filename();
    if (name.extension() == ".dll" && fs::is_regular_file(FileFor(name)))
      files[name] = FileFor(name);
  }
  std::vector<std::string> contents;
  for (const auto& [name, file] : files) {
    contents.push_back(Utf8(name.native()));
    contents.push_back(Contents(file));
  }
  const fs::path copies = fs::temp_directory_path() / ("gnomon-dlls-" + Fingerprint(contents));
  fs::create_directories(copies);
  for (const auto& [name, file] : files) {
    if (fs::exists(copies / name)) continue;
    const fs::path unfinished = copies / fmt::format("{}.part", GetCurrentProcessId());
    fs::remove(unfinished);
    fs::copy_file(file, unfinished);
    // It fails if another driver was first.
    if (MoveFileW(unfinished.c_str(), (copies / name).c_str()) == FALSE) fs::remove(unfinished);
  }
  return copies;
}

// Empty until a library with Debian's name is loaded.
fs::path renamed_copies;

}  // namespace

bool HasDllFolder() { return !DllFolder().empty(); }

bool DllFolderHolds(const std::string& name) { return HasDllFolder() && fs::exists(FileFor(name)); }

HMODULE LoadGraphicsLibrary(const std::string& name) {
  const fs::path source = HasDllFolder() ? FileFor(name) : fs::path(name);
  const bool renamed = source.filename() != name;
  if (renamed && renamed_copies.empty()) renamed_copies = MakeRenamedCopies();
  const fs::path path = renamed ? renamed_copies / name : source;
  const HMODULE library =
      LoadLibraryExW(path.c_str(), nullptr, HasDllFolder() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (library == nullptr) {
    const DWORD error = GetLastError();
    throw std::runtime_error(fmt::format("cannot load {}: error {}", Utf8(source.native()), error));
  }
  // Wine may put its own library in the place of the file, and still report the file's path.
  if (HasDllFolder() && IsWinesOwn(library)) {
    throw std::runtime_error(
        fmt::format("Wine loaded its own library in place of {}; WINEDLLOVERRIDES must have {}=n",
                    Utf8(source.native()), path.stem().string()));
  }
  return library;
}

std::string SourceOf(HMODULE library) {
  const fs::path path = FileOf(library);
  const bool renamed =
      !renamed_copies.empty() && path.parent_path().filename() == renamed_copies.filename();
  return Utf8((renamed ? FileFor(path.filename()) : path).native());
}

std::string BytesOf(HMODULE library) { return Contents(FileOf(library)); }

}  // namespace gnomon::windows
