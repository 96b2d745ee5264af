#include "drivers/protocol/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Builds what the library's own parser would, but stops at the limits and at a repeated key.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(Json& root, std::size_t max_values) : next_(&root), max_values_(max_values) {}

  const std::string& error() const { return error_; }

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(number_integer_t value) override { return Add(value); }
  bool number_unsigned(number_unsigned_t value) override { return Add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return Add(value); }
  bool string(string_t& value) override { return Add(std::move(value)); }
  bool binary(binary_t& value) override { return Add(Json::binary(std::move(value))); }
  bool start_object(std::size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& name) override {
    Level& level = open_.back();
    if (level.value->contains(name)) {
      return Fail(fmt::format("{}the key {} is given twice", Place(), Excerpt(name)));
    }
    level.key = name;
    next_ = &(*level.value)[name];
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library puts its own code in front, and behind it a token of any length and encoding.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    constexpr std::size_t kLongest = 200;
    return Fail(std::string(cause.substr(0, std::min(cause.find("; last read"), kLongest))));
  }

 private:
  struct Level {
    Json* value = nullptr;
    std::string key{};
  };

  bool Add(Json value) {
    if (++values_ > max_values_) return Fail(fmt::format("more than {} values", max_values_));
    if (!open_.empty() && open_.back().value->is_array()) {
      next_ = &open_.back().value->emplace_back();
    }
    *next_ = std::move(value);
    return true;
  }

  bool Open(Json container) {
    if (open_.size() == kMaxNesting) {
      return Fail(fmt::format("nested more than {} deep", kMaxNesting));
    }
    if (!Add(std::move(container))) return false;
    open_.push_back({.value = next_});
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  // Of the innermost open container, ready to stand before a cause.
  std::string Place() const {
    std::string place;
    for (std::size_t i = 0; i + 1 < open_.size(); ++i) {
      if (open_[i].value->is_array()) {
        place += fmt::format("[{}]", open_[i].value->size() - 1);
      } else {
        const std::string key = Excerpt(open_[i].key);
        place += (i == 0 ? "" : ".") + key.substr(1, key.size() - 2);
      }
    }
    return place.empty() ? place : place + ": ";
  }

  bool Fail(std::string error) {
    error_ = std::move(error);
    return false;
  }

  Json* next_;
  std::size_t max_values_;
  std::size_t values_ = 0;
  std::vector<Level> open_;
  std::string error_;
};

bool BuildFromText(std::string_view text, Builder& builder) {
  return Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                         /*ignore_comments=*/true);
}

// The library recurses into a string of indefinite length without telling the builder, so nested
// ones would overflow the stack. This walks the items' heads (RFC 8949, section 3) to find one.
bool HasChunkedString(std::string_view bytes) {
  constexpr unsigned kByteString = 2;
  constexpr unsigned kTextString = 3;
  constexpr unsigned kIndefinite = 31;
  std::size_t at = 0;
  while (at < bytes.size()) {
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
    if (information == kIndefinite) return true;
    at += std::min<std::uint64_t>(argument, bytes.size() - at);
  }
  return false;
}

}  // namespace

Json ParseText(std::string_view text) {
  Json root;
  Builder builder(root, kMaxFileValues);
  if (!BuildFromText(text, builder)) throw InputError(builder.error());
  return root;
}

Json ParseCbor(std::string_view bytes) {
  if (HasChunkedString(bytes)) throw InputError("a CBOR string must have a definite length");
  Json root;
  Builder builder(root, kMaxMessageValues);
  if (!Json::sax_parse(bytes, &builder, Json::input_format_t::cbor)) {
    throw InputError(builder.error());
  }
  return root;
}

bool TextHasKey(std::string_view text, std::string_view key) {
  Json root;
  Builder builder(root, kMaxFileValues);
  BuildFromText(text, builder);
  return root.contains(key);
}

void AppendCbor(const Json& value, std::string& bytes) { Json::to_cbor(value, bytes); }

std::string Quoted(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string Excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 64;
  if (text.size() <= kLongest) return Quoted(text);
  return Quoted(std::string(text.substr(0, kLongest)) + "...");
}

}  // namespace gnomon
