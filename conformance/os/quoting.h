// A command's words as one line, for each reader of such lines.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace gnomon {

// Windows has no `env`, so there gnomon itself reads that word and the NAME=VALUE after it.
struct CommandAndVariables {
  std::vector<std::string> command{};
  std::map<std::string, std::string> variables{};
};
CommandAndVariables WithoutEnv(const std::vector<std::string>& words);

// A POSIX shell splits it into exactly these words.
std::string LineForSh(const std::vector<std::string>& words);

// So does a Windows program that CreateProcess gives it to.
std::string LineForWindowsProgram(const std::vector<std::string>& words);

// And a program that is started by typing it at the prompt of cmd.exe, with `set` for `env`.
std::string LineForCmd(const std::vector<std::string>& words);

}  // namespace gnomon
