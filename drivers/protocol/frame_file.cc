#include "drivers/protocol/frame_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "drivers/protocol/json_mapping.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr FileLimit kFileLimit{"a frame file", kMaxBodyBytes >> 20};

// Keys that read best at the front of an object, in this order. The others follow alphabetically.
constexpr auto kLeadingKeys =
    Names("version", "api", "paths", "target", "surfaces", "buffers", "textures", "buffer",
          "texture", "usage", "mode", "offset", "x", "y", "width", "height", "first", "count");

// The fewest digits that give the float back when read as a double first, as JSON readers do.
std::string FloatText(float value) {
  if (value == 0 && std::signbit(value)) return "-0.0";  // "-0" is the integer 0.
  std::string text = fmt::format("{}", value);
  double read = 0;
  std::from_chars(text.data(), text.data() + text.size(), read);
  if (static_cast<float>(read) != value) text = fmt::format("{:.9g}", value);
  return text;
}

// Gives a line to each of the frame's members, and to each buffer, texture and command.
class Printer {
 public:
  std::string Text(const Json& frame) && {
    Print(frame, 0);
    return std::move(text_) + "\n";
  }

 private:
  void Print(const Json& value, int depth) {
    if (++values_ > kFrameFileLimits.values) {
      throw InputError(
          fmt::format("a frame file holds at most {} values", kFrameFileLimits.values));
    }
    if (value.is_object()) {
      PrintObject(value, depth);
    } else if (value.is_array()) {
      PrintArray(value, depth);
    } else if (value.is_number_float()) {
      text_ += FloatText(value.get<float>());
    } else {
      text_ += value.is_number_unsigned() ? std::to_string(value.get<unsigned>()) : value.dump();
    }
  }

  void PrintObject(const Json& object, int depth) {
    std::vector<std::string_view> keys;
    for (auto member = object.begin(); member != object.end(); ++member) {
      keys.emplace_back(member.key());
    }
    std::ranges::stable_sort(
        keys, {}, [](std::string_view key) { return std::ranges::find(kLeadingKeys, key); });
    text_ += '{';
    for (std::size_t i = 0; i < keys.size(); ++i) {
      Separate(i, depth == 0 ? "\n  " : "");
      text_ += Quoted(keys[i]) + ": ";
      Print(object[keys[i]], depth + 1);
    }
    text_ += depth == 0 ? "\n}" : "}";
  }

  void PrintArray(const Json& array, int depth) {
    text_ += '[';
    for (std::size_t i = 0; i < array.size(); ++i) {
      Separate(i, depth == 1 ? "\n    " : "");
      Print(array[i], depth + 1);
    }
    text_ += depth == 1 ? "\n  ]" : "]";
  }

  void Separate(std::size_t index, std::string_view line_break) {
    if (index > 0) text_ += line_break.empty() ? ", " : ",";
    text_ += line_break;
  }

  std::string text_;
  std::size_t values_ = 0;
};

}  // namespace

bool IsFrameFile(const std::filesystem::path& path) {
  if (std::error_code unknown; is_fifo(path, unknown)) {
    throw InputError(path.string() + ": is a pipe, which can be read only once; save it to a file");
  }
  // With "buffers", a large frame is known at its start, and in spite of a mistake further on.
  const Json start = ParseJsonStart(ReadTextFile(path, kFileLimit), kFrameFileLimits,
                                    Names("commands", "buffers"));
  return start.contains("commands") || start.contains("buffers");
}

Frame ReadFrameFile(const std::filesystem::path& path) {
  const std::string text = ReadTextFile(path, kFileLimit);
  return InFile(path, [&] { return ParseFrameText(text); });
}

Frame ParseFrameText(std::string_view text) {
  return FrameFileFromJson(ParseJsonText(text, kFrameFileLimits)).frame;
}

FrameFile ReadWholeFrameFile(const std::filesystem::path& path) {
  const std::string text = ReadTextFile(path, kFileLimit);
  return InFile(path, [&] {
    FrameFile file = FrameFileFromJson(ParseJsonText(text, kFrameFileLimits));
    for (std::size_t i = 0; i < file.expected.size(); ++i) {
      InFile(fmt::format("expected[{}]", i), [&] { Validate(file.expected[i], file.frame); });
    }
    return file;
  });
}

std::string FrameText(const Frame& frame, const std::vector<ExpectedPlane>& expected) {
  Json json = ToJson(frame, Bulk::kNumbers);
  if (!expected.empty()) json[kExpectedKey] = ToJson(expected);
  return Printer().Text(json);
}

}  // namespace gnomon
