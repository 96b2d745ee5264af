#include "reference/json/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// The way down to the value, such as `.objects[2].scale`. A search serves, since it is made only
// once, for a message.
std::optional<std::string> WayTo(const Json& value, const Json& from) {
  if (&from == &value) return "";
  if (!from.is_structured()) return std::nullopt;
  for (auto inner = from.begin(); inner != from.end(); ++inner) {
    const std::optional<std::string> rest = WayTo(value, *inner);
    if (!rest) continue;
    if (from.is_array()) return fmt::format("[{}]{}", inner - from.begin(), *rest);
    const std::string& key = inner.key();
    const bool plain = !key.empty() && Excerpt(key) == '"' + key + '"';
    return fmt::format(".{}{}", plain ? key : Excerpt(key), *rest);
  }
  return std::nullopt;
}

// The library reads a byte string one byte at a time, so it is given only empty ones.
struct SplitCbor {
  std::string outline{};                    // Each head keeps its size.
  std::vector<std::string_view> strings{};  // What the byte strings held, in order.
};

// Walks the items' heads (RFC 8949, section 3). It refuses a string of indefinite length: the
// library recurses into one without telling the builder, so nested ones would overflow the stack.
SplitCbor Split(std::string_view bytes, std::size_t most_values) {
  constexpr unsigned kByteString = 2;
  constexpr unsigned kTextString = 3;
  constexpr unsigned kIndefinite = 31;
  SplitCbor split;
  std::size_t copied = 0;
  // The builder gives up before it comes to a string beyond the limit.
  for (std::size_t at = 0; at < bytes.size() && split.strings.size() <= most_values;) {
    const std::size_t start = at;
    const unsigned head = static_cast<std::uint8_t>(bytes[at++]);
    const unsigned major_type = head >> 5;
    const unsigned information = head & 31;
    std::uint64_t argument = information;
    if (information >= 24 && information <= 27) {
      argument = 0;
      for (const char byte : bytes.substr(at, std::size_t{1} << (information - 24))) {
        argument = argument << 8 | static_cast<std::uint8_t>(byte);
        ++at;
      }
    }
    if (major_type != kByteString && major_type != kTextString) continue;
    if (information == kIndefinite) throw InputError("a CBOR string must have a definite length");
    if (argument > bytes.size() - at) break;  // The library reports that.
    if (major_type == kByteString) {
      split.outline.append(bytes, copied, start - copied);
      split.outline += static_cast<char>(information < 24 ? kByteString << 5 : head);
      split.outline.append(at - start - 1, '\0');
      split.strings.push_back(bytes.substr(at, argument));
      copied = at + argument;
    }
    at += argument;
  }
  split.outline.append(bytes, copied);
  return split;
}

// Builds what the library's own parser would, but throws at the limits and at a repeated key. The
// library's callback cannot do that: it has none for CBOR, and knows no place in the document.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(Json& root, JsonLimits limits, std::span<const std::string_view> last_keys = {})
      : root_(&root), next_(&root), limits_(limits), last_keys_(last_keys) {}

  void ParseText(std::string_view text) {
    text_ = text;
    Parse(text, Json::input_format_t::json);
  }

  void ParseCbor(std::string_view bytes) {
    SplitCbor split = Split(bytes, limits_.values);
    strings_ = std::move(split.strings);
    Parse(split.outline, Json::input_format_t::cbor);
  }

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(number_integer_t value) override { return Add(value); }
  bool number_unsigned(number_unsigned_t value) override { return Add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return Add(value); }
  bool string(string_t& value) override { return Add(std::move(value)); }
  bool start_object(std::size_t /*size*/) override { return Open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return Open(Json::value_t::array); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool binary(binary_t& /*empty*/) override {
    const std::string_view contents = strings_.at(strings_taken_++);
    bytes_taken_ += contents.size();
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(contents.data());
    return Add(Json::binary(std::vector(bytes, bytes + contents.size())));
  }

  bool key(string_t& name) override {
    Json& object = *open_.back();
    if (object.contains(name)) {
      FailAt(*root_, object, fmt::format("the key {} appears twice", Excerpt(name)));
    }
    next_ = &object[name];
    return open_.size() > 1 || std::ranges::count(last_keys_, name) == 0;
  }

  // The library's message is "[its name] its idea of the place - cause; last read: 'token'", with a
  // token of any length and encoding.
  bool parse_error(std::size_t position, const std::string& token,
                   const Json::exception& error) override {
    constexpr std::size_t kLongest = 200;
    std::string cause = error.what();
    const std::string last_read = "; last read: '" + token + "'";
    if (const auto at = cause.find(last_read); at != std::string::npos) {
      cause.erase(at, last_read.size());
    }
    cause.erase(0, cause.find("] ") + 2);
    if (text_.empty()) {
      const std::string place = fmt::format("at byte {}:", position);
      if (const auto at = cause.find(place); at != std::string::npos) {
        cause.replace(at, place.size(), fmt::format("at byte {}:", position + bytes_taken_));
      }
      throw InputError(cause.substr(0, kLongest));
    }
    if (const auto dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    const std::string_view before = text_.substr(0, position - 1);
    throw InputError(fmt::format("line {}, column {}: not valid JSON: {}",
                                 std::ranges::count(before, '\n') + 1,
                                 before.size() - before.rfind('\n'), cause.substr(0, kLongest)));
  }

 private:
  void Parse(std::string_view input, Json::input_format_t format) {
    Json::sax_parse(input, this, format, /*strict=*/true, /*ignore_comments=*/true);
  }

  bool Add(Json value) {
    if (++values_ > limits_.values) Refuse(fmt::format("more than {} values", limits_.values));
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool Open(Json::value_t type) {
    if (open_.size() == limits_.depth) {
      Refuse(fmt::format("lists and objects nest more than {} deep", limits_.depth));
    }
    Add(type);
    open_.push_back(next_);
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  // Two levels of the place are enough to find it by.
  [[noreturn]] void Refuse(std::string_view cause) const {
    FailAt(*root_, open_.empty() ? *root_ : *open_[std::min<std::size_t>(open_.size() - 1, 2)],
           cause);
  }

  Json* root_;
  Json* next_;
  JsonLimits limits_;
  std::span<const std::string_view> last_keys_;
  std::string_view text_;  // Empty for CBOR.
  std::vector<std::string_view> strings_;
  std::size_t strings_taken_ = 0;
  std::size_t bytes_taken_ = 0;
  std::size_t values_ = 0;
  std::vector<Json*> open_;
};

}  // namespace

Json ParseJsonText(std::string_view text, JsonLimits limits) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw InputError("the file is empty");
  }
  Json root;
  Builder(root, limits).ParseText(text);
  return root;
}

Json ParseCbor(std::string_view bytes, JsonLimits limits) {
  Json root;
  Builder(root, limits).ParseCbor(bytes);
  return root;
}

Json ParseJsonStart(std::string_view text, JsonLimits limits,
                    std::span<const std::string_view> last_keys) {
  Json root;
  try {
    Builder(root, limits, last_keys).ParseText(text);
  } catch (const InputError&) {
    return root;
  }
  return root;
}

void FailAt(const Json& root, const Json& value, std::string_view cause) {
  std::string place = WayTo(value, root).value_or("");
  if (place.starts_with('.')) place.erase(0, 1);
  throw InputError(fmt::format("{}{}{}", place, place.empty() ? "" : ": ", cause));
}

std::string Quoted(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string Excerpt(std::string_view text) {
  return Quoted(text.substr(0, kMaxExcerpt)) + (text.size() > kMaxExcerpt ? "..." : "");
}

}  // namespace gnomon
