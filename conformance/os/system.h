// What the suite needs of the operating system, apart from processes and signals.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

namespace gnomon {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(); }

  int number() const { return number_; }
  bool open() const { return number_ >= 0; }
  void Reset(int number = -1);

 private:
  int number_;
};

// Keeps other gnomons out of a file or folder while `lock` stays open. Throws InputError if one is
// there already.
void Lock(const std::filesystem::path& path, Descriptor& lock);

std::filesystem::path ProgramPath();
// The drivers are there.
inline std::filesystem::path ProgramFolder() { return ProgramPath().parent_path(); }

// As the shell matches a file's name, except that a slash is like any other character.
bool GlobMatches(const std::string& glob, const std::string& name);

bool IsTerminal(std::FILE* stream);

// Call it first in `main`. A write to a closed stream, or past the limit on a file's size, then
// fails like any other.
void PrepareStreams();

// Flushes standard output, and gives the cause if anything could not be written to it, or cannot
// be.
std::error_code StandardOutputError();

}  // namespace gnomon
