// libFuzzer's entry point. GNOMON_PARSER names the parser.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "conformance/tools/parser_fuzz/parsers.h"
#include "reference/base/input_error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("GNOMON_PARSER");
  static const gnomon::Parser& parser = gnomon::ParserNamed(name == nullptr ? "" : name);
  try {
    parser.exercise(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const gnomon::InputError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
