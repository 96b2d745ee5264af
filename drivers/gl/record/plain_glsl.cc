#include "drivers/gl/record/plain_glsl.h"

#include <algorithm>
#include <vector>

#include "drivers/gl/record/c_text.h"

namespace gnomon::gl {
namespace {

class Preprocessor {
 public:
  explicit Preprocessor(bool es) {
    if (es) macros_["GL_ES"] = "1";
  }

  // True if the line stays.
  bool Take(std::string_view line) {
    const std::vector<std::string_view> words = WordsOf(line);
    const std::string_view directive = line.starts_with('#') ? words.front() : "";
    // From GLSL ES 3.00 on, every device has it.
    if (directive == "version" && words.back() == "es") macros_["GL_FRAGMENT_PRECISION_HIGH"] = "1";
    if (directive.starts_with("if")) {
      open_.push_back(Opened(line, words));
    } else if (directive == "else" || directive == "endif") {
      const bool was_devices = open_.back() == Branch::kDevices;
      if (!was_devices) open_.back() = open_.back() == Branch::kOn ? Branch::kOff : Branch::kOn;
      if (directive == "endif") open_.pop_back();
      return was_devices && IsOn();
    } else {
      return IsOn() && !line.empty() && (directive != "define" || Define(line, words[1]));
    }
    return open_.back() == Branch::kDevices && IsOn();
  }

  std::string Expanded(std::string_view line) const { return WithWordsReplaced(line, macros_); }

 private:
  enum class Branch : std::uint8_t { kOn, kOff, kDevices };  // Only a device can decide the last.

  bool IsOn() const { return std::ranges::count(open_, Branch::kOff) == 0; }

  // #ifdef NAME, #if NAME, #if !NAME or #if NAME > DIGIT.
  Branch Opened(std::string_view line, const std::vector<std::string_view>& words) const {
    const std::string_view name = words[1];
    const auto macro = macros_.find(name);
    bool on = macro != macros_.end();
    if (!on && name.starts_with("GL_") && name != "GL_ES") return Branch::kDevices;
    if (words[0] == "if") on = on && macro->second > (words.size() > 2 ? words[2] : "0");
    return on == (line.find('!') == std::string_view::npos) ? Branch::kOn : Branch::kOff;
  }

  // True for a macro with parameters, which is left to the device.
  bool Define(std::string_view line, std::string_view name) {
    const std::string_view rest = line.substr(line.find(name) + name.size());
    const bool has_parameters = rest.starts_with('(');
    macros_[std::string(name)] = has_parameters ? name : rest.substr(1);
    return has_parameters;
  }

  Replacements macros_;
  std::vector<Branch> open_;
};

// Takes out one uniform, input or function that is named only once. False if there is none.
bool EraseUnused(std::string& source) {
  const std::vector<std::string_view> all = WordsOf(source);
  for (const std::string_view line : LinesOf(source)) {
    const bool is_function = line.ends_with('{') && !line.starts_with(' ');
    if (!is_function && !line.starts_with("uniform ") && !line.starts_with("attribute ") &&
        !line.starts_with("in ")) {
      continue;
    }
    const std::string_view name = WordsOf(line.substr(0, line.find_first_of("(;"))).back();
    if (name == "main" || std::ranges::count(all, name) > 1) continue;
    const auto start = static_cast<std::size_t>(line.data() - source.data());
    const std::string_view end = is_function ? "\n}\n" : "\n";
    source.erase(start, source.find(end, start) + end.size() - start);
    return true;
  }
  return false;
}

}  // namespace

std::string PlainGlsl(std::string_view source, bool es) {
  Preprocessor preprocessor(es);
  std::string plain;
  for (const std::string_view line : LinesOf(source)) {
    if (preprocessor.Take(line)) plain += preprocessor.Expanded(line) + '\n';
  }
  while (EraseUnused(plain)) {
  }
  return plain;
}

}  // namespace gnomon::gl
