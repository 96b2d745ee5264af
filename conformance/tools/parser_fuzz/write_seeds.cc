// Writes each parser's seeds into a folder of its name, under the present one, and prints the
// names.
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>

#include "conformance/tools/parser_fuzz/parsers.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

int main() try {
  for (const gnomon::Parser& parser : gnomon::Parsers()) {
    const std::filesystem::path folder = parser.name;
    gnomon::CreateFolder(folder);
    int number = 0;
    for (const std::string& seed : parser.seeds()) {
      gnomon::WriteFile(folder / ("seed-" + std::to_string(number++)), seed);
    }
    std::cout << parser.name << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
