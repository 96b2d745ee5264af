#include "reference/scene/json_field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

using Json = nlohmann::json;

// Messages and suggestions use only this many bytes of the user's text.
constexpr std::size_t kMaxQuoted = 60;

std::string Quoted(std::string_view text) {
  const Json start = text.substr(0, kMaxQuoted);
  return start.dump(-1, ' ', false, Json::error_handler_t::ignore) +
         (text.size() > kMaxQuoted ? "..." : "");
}

std::string Describe(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  return value.is_string() ? Quoted(value.get_ref<const std::string&>()) : value.dump();
}

std::string PlaceOfKey(const std::string& object, std::string_view key) {
  const std::string quoted = Quoted(key);
  const bool plain = !key.empty() && quoted == fmt::format("\"{}\"", key);
  return fmt::format("{}{}{}", object, object.empty() ? "" : ".", plain ? key : quoted);
}

[[noreturn]] void FailAt(std::string_view place, std::string_view cause) {
  throw InputError(fmt::format("{}{}{}", place, place.empty() ? "" : ": ", cause));
}

// Levenshtein's distance, a row at a time.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// A first pass for what the parsed value no longer shows: duplicate keys, and where a syntax error
// is. It also stops a text that is nested too deeply before anything is built.
class TextChecker : public nlohmann::json_sax<Json> {
 public:
  TextChecker(std::string_view text, std::size_t max_depth) : text_(text), max_depth_(max_depth) {}

  bool null() override { return Count(); }
  bool boolean(bool /*value*/) override { return Count(); }
  bool number_integer(number_integer_t /*value*/) override { return Count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return Count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return Count(); }
  bool string(string_t& /*value*/) override { return Count(); }
  bool binary(binary_t& /*value*/) override { return Count(); }
  bool start_object(std::size_t /*size*/) override { return Open(); }
  bool start_array(std::size_t /*size*/) override { return Open(); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& name) override {
    if (!open_.back().keys.insert(name).second) {
      FailAt(Place(open_.size() - 1), fmt::format("the key {} appears twice", Quoted(name)));
    }
    open_.back().key = name;
    return true;
  }

  // The library's message is "[its name] its own idea of the place: cause; last read: 'token'".
  bool parse_error(std::size_t position, const std::string& token,
                   const Json::exception& error) override {
    std::string cause = error.what();
    const std::string last_read = "; last read: '" + token + "'";
    if (const auto at = cause.find(last_read); at != std::string::npos) {
      cause.erase(at, last_read.size());
    }
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find(' ') + 1);
    const std::string_view before = text_.substr(0, position - 1);
    FailAt(fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                       before.size() - before.rfind('\n')),
           "not valid JSON: " + cause.substr(0, 3 * kMaxQuoted));
  }

 private:
  struct Container {
    std::size_t values = 0;
    std::set<std::string> keys{};  // A list has none.
    std::string key{};
  };

  bool Count() {
    if (!open_.empty()) ++open_.back().values;
    return true;
  }

  bool Open() {
    Count();
    if (open_.size() == max_depth_) {
      FailAt(Place(2), fmt::format("lists and objects nest more than {} deep", max_depth_));
    }
    open_.emplace_back();
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  std::string Place(std::size_t depth) const {
    std::string place;
    for (const Container& container : std::span(open_).first(std::min(depth, open_.size()))) {
      place = container.keys.empty() ? fmt::format("{}[{}]", place, container.values - 1)
                                     : PlaceOfKey(place, container.key);
    }
    return place;
  }

  std::string_view text_;
  std::size_t max_depth_;
  std::vector<Container> open_;
};

}  // namespace

JsonField::JsonField(std::shared_ptr<const Json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

JsonField JsonField::Parse(std::string_view text, std::size_t max_depth) {
  TextChecker checker(text, max_depth);
  Json::sax_parse(text, &checker, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return {std::make_shared<const Json>(
              Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true)),
          ""};
}

void JsonField::Fail(std::string_view cause) const { FailAt(place_, cause); }

void JsonField::Expect(bool holds, std::string_view expected) const {
  if (!holds) Fail(fmt::format("expected {}, found {}", expected, Describe(*value_)));
}

void JsonField::AllowKeys(std::initializer_list<std::string_view> known) const {
  Expect(value_->is_object(), "an object");
  for (const auto& item : value_->items()) {
    const std::string_view key = item.key();
    if (std::ranges::find(known, key) != known.end()) continue;
    const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view name) {
      return EditDistance(key.substr(0, kMaxQuoted), name);
    });
    Fail(fmt::format("unknown key {}; the nearest known one is \"{}\"", Quoted(key), nearest));
  }
}

std::optional<JsonField> JsonField::Find(std::string_view key) const {
  Expect(value_->is_object(), "an object");
  const auto found = value_->find(std::string(key));
  if (found == value_->end()) return std::nullopt;
  return JsonField({value_, &*found}, PlaceOfKey(place_, key));
}

JsonField JsonField::Get(std::string_view key) const {
  std::optional<JsonField> field = Find(key);
  if (!field) Fail(fmt::format("the key \"{}\" is missing", key));
  return *std::move(field);
}

bool JsonField::IsObject() const { return value_->is_object(); }

bool JsonField::IsList() const { return value_->is_array(); }

std::vector<JsonField> JsonField::List(std::size_t min_size, std::size_t max_size) const {
  Expect(IsList() && value_->size() >= min_size && value_->size() <= max_size,
         min_size == max_size ? fmt::format("a list of {}", min_size)
                              : fmt::format("a list of {} to {}", min_size, max_size));
  std::vector<JsonField> items;
  for (const Json& item : *value_) {
    items.push_back({{value_, &item}, fmt::format("{}[{}]", place_, items.size())});
  }
  return items;
}

bool JsonField::Boolean() const {
  Expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::Number(double min, double max) const {
  const double number = value_->is_number() ? value_->get<double>() : NAN;
  Expect(number >= min && number <= max, fmt::format("a number from {:g} to {:g}", min, max));
  return number;
}

int JsonField::Integer(int min, int max) const {
  const double number = value_->is_number() ? value_->get<double>() : NAN;
  Expect(number >= min && number <= max && number == std::floor(number),
         fmt::format("a whole number from {} to {}", min, max));
  return static_cast<int>(number);
}

std::string JsonField::Line() const {
  Expect(value_->is_string(), "text in quotes");
  auto text = value_->get<std::string>();
  Expect(std::ranges::none_of(text, [](unsigned char c) { return c < ' '; }), "one line of text");
  return text;
}

std::size_t JsonField::IndexAmong(std::span<const std::string_view> names) const {
  const auto found =
      value_->is_string() ? std::ranges::find(names, value_->get<std::string>()) : names.end();
  Expect(found != names.end(), fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
  return found - names.begin();
}

}  // namespace gnomon
