#pragma once

#include <optional>
#include <streambuf>
#include <string>

namespace gnomon {

// Lies under std::cout while it lives, to keep the cause of a failed write.
class StandardOutput : private std::streambuf {
 public:
  StandardOutput();
  StandardOutput(const StandardOutput&) = delete;
  StandardOutput& operator=(const StandardOutput&) = delete;
  ~StandardOutput() override;

  // Flushes, and gives a line on the first failure. A closed stream has failed from the start.
  std::optional<std::string> Failure();

 private:
  int_type overflow(int_type character) override;
  std::streamsize xsputn(const char* text, std::streamsize count) override;
  int sync() override;
  bool Note(bool succeeded);

  std::streambuf* replaced_;
  int error_ = 0;
};

}  // namespace gnomon
