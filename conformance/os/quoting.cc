#include "conformance/os/quoting.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace gnomon {
namespace {

bool NeedsNoQuotes(std::string_view word, std::string_view safe_marks) {
  return !word.empty() && std::ranges::all_of(word, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           safe_marks.find(c) != std::string_view::npos;
  });
}

template <class Quote>
std::string JoinQuoted(const std::vector<std::string>& words, const Quote& quote) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quote(word);
  return line;
}

std::string WordForSh(const std::string& word) {
  if (NeedsNoQuotes(word, "._-/:")) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

// Microsoft, "Parsing C command-line arguments": backslashes are doubled only before a quote.
std::string InDoubleQuotes(std::string_view text) {
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return '"' + std::string(text) + std::string(backslashes, '\\') + '"';
}

// Each of the `marks` stands outside the quotes, after `escape`.
std::string WordForWindows(std::string_view word, std::string_view marks, std::string_view escape) {
  if (NeedsNoQuotes(word, "._-/:\\")) return std::string(word);
  std::string quoted = word.empty() ? "\"\"" : "";
  while (!word.empty()) {
    const std::size_t plain = std::min(word.find_first_of(marks), word.size());
    if (plain > 0) {
      quoted += InDoubleQuotes(word.substr(0, plain));
    } else {
      quoted.append(word.front() == '"' ? "\\" : "").append(escape) += word.front();
    }
    word.remove_prefix(std::max<std::size_t>(plain, 1));
  }
  return quoted;
}

// `set` drops only the outer quotes, and those are escaped too where quotes cannot protect.
std::string SetInCmd(const std::string& assignment) {
  if (assignment.find_first_of("\"%") == std::string::npos) return "set \"" + assignment + '"';
  std::string line = "set ";
  for (const char c : '"' + assignment + '"') {
    if (std::string_view("\"%^&|<>()").find(c) != std::string_view::npos) line += '^';
    line += c;
  }
  return line;
}

}  // namespace

CommandAndVariables WithoutEnv(const std::vector<std::string>& words) {
  CommandAndVariables split;
  auto word = words.begin();
  while (word != words.end() && *word == "env") {
    while (++word != words.end()) {
      // A program's path may hold an equals sign too, but only after a separator.
      const std::size_t end = word->find_first_of("=/\\");
      if (end == std::string::npos || (*word)[end] != '=') break;
      split.variables[word->substr(0, end)] = word->substr(end + 1);
    }
  }
  split.command.assign(word, words.end());
  return split;
}

std::string LineForSh(const std::vector<std::string>& words) {
  return JoinQuoted(words, WordForSh);
}

std::string LineForWindowsProgram(const std::vector<std::string>& words) {
  return JoinQuoted(words, [](const std::string& word) { return WordForWindows(word, "\"", ""); });
}

// cmd.exe expands %NAME% even between quotes.
std::string LineForCmd(const std::vector<std::string>& words) {
  const auto [command, variables] = WithoutEnv(words);
  std::string line;
  const auto add = [&](const std::string& step) { line += (line.empty() ? "" : " && ") + step; };
  for (const auto& [name, value] : variables) add(SetInCmd(std::string(name).append("=") + value));
  if (command.empty()) return line;
  add(JoinQuoted(command,
                 [](const std::string& word) { return WordForWindows(word, "\"%", "^"); }));
  return line;
}

}  // namespace gnomon
