// What the suite needs of the operating system, apart from processes and signals.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>

namespace gnomon {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

// Keeps other gnomons out of a file or folder while the result lives. Throws InputError if one is
// there already.
using FileLock = std::shared_ptr<void>;
FileLock Lock(const std::filesystem::path& path);
// None in place of the error.
std::optional<FileLock> TryToLock(const std::filesystem::path& path);

// Throws InputError.
void RequireWritableFolder(const std::filesystem::path& path);
// The cause in place of the error.
std::error_code WhyFolderIsUnwritable(const std::filesystem::path& path);

std::filesystem::path ProgramPath();
// The drivers are there.
inline std::filesystem::path ProgramFolder() { return ProgramPath().parent_path(); }

bool IsTerminal(std::FILE* stream);

// Call it first in `main`. A write to a closed stream, or past the limit on a file's size, then
// fails like any other. On Windows the streams become binary, and a console shows UTF-8.
void PrepareStreams();

// Flushes standard output, and gives the cause if anything could not be written to it, or cannot
// be.
std::error_code StandardOutputError();

}  // namespace gnomon
