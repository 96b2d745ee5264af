// What ChildProcess needs of each system.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// The command that has the system's shell run a line of the user's.
std::vector<std::string> InShell(const std::string& line);

// A program on three pipes. Nothing that it starts outlives this object or this process, unless it
// leaves its POSIX process group. Only Wait blocks.
class Process {
 public:
  enum class Stream : std::uint8_t { kOutput, kErrors };

  // The program gets this process's environment, and `defaults` for the variables that are not set
  // in it. On every system the command may start with `env NAME=VALUE...`. Throws
  // std::system_error.
  Process(const std::vector<std::string>& command,
          const std::map<std::string, std::string>& defaults);
  ~Process();

  // Appends one block, and says whether there was one.
  bool Read(Stream stream, std::string& bytes);

  // Writes as much as the pipe takes, and returns its size.
  std::size_t Offer(std::string_view input);
  void CloseInput();

  // Returns when there may be something to read, or room to write if that is wanted, and soon in
  // any case.
  void Wait(bool for_room);

  bool HasEnded();

  // Once it has ended, a phrase such as "exited with status 3".
  std::string Ending() const;
  bool Succeeded() const;

  // Asks the program to end, so that it can tidy up. Windows has no way to ask, and ends it.
  void Terminate();

  // Also kills what it has started.
  void Kill();

 private:
  static constexpr int kWaitMilliseconds = 50;
  static constexpr std::size_t kBlockBytes = 1 << 16;

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gnomon
