#include "reference/json/json_field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "reference/base/spelling.h"
#include "reference/json/document.h"

namespace gnomon {
namespace {

std::string Describe(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  if (value.is_binary()) return "a byte string";
  if (value.is_string()) return Excerpt(value.get_ref<const std::string&>());
  return value.is_number_float() ? fmt::format("{}", value.get<double>()) : value.dump();
}

std::string Listed(std::span<const std::string_view> names) {
  return fmt::format("\"{}\"", fmt::join(names, "\", \""));
}

// Only the start of a long text counts.
std::size_t KeyDistance(std::string_view given, std::string_view known) {
  return EditDistance(given.substr(0, kMaxExcerpt), known);
}

std::string UnknownKey(std::string_view key, std::string_view nearest) {
  return fmt::format("unknown key {}; the nearest known one is \"{}\"", Excerpt(key), nearest);
}

}  // namespace

void JsonField::Fail(std::string_view cause) const { FailAt(*root_, *value_, cause); }

void JsonField::FailExpecting(std::string_view expected) const {
  Fail(fmt::format("expected {}, found {}", expected, Describe(*value_)));
}

bool JsonField::IsObject() const { return value_->is_object(); }

void JsonField::RequireObject() const {
  if (!IsObject()) FailExpecting("an object");
}

void JsonField::AllowKeys(std::span<const std::string_view> known) const {
  RequireObject();
  for (const auto& member : value_->get_ref<const Json::object_t&>()) {
    const std::string_view key = member.first;
    if (std::ranges::find(known, key) != known.end()) continue;
    if (known.empty()) Fail(fmt::format("unknown key {}; it takes none", Excerpt(key)));
    const auto distance = [&](std::string_view name) { return KeyDistance(key, name); };
    Fail(UnknownKey(key, std::ranges::min(known, {}, distance)));
  }
}

void JsonField::RefuseMisspelt(std::string_view key) const {
  RequireObject();
  const std::size_t slips = std::min<std::size_t>(key.size() / 3, 2);
  for (const auto& [given, value] : value_->get_ref<const Json::object_t&>()) {
    if (given != key && KeyDistance(given, key) <= slips) Fail(UnknownKey(given, key));
  }
}

std::size_t JsonField::OnlyKey(std::span<const std::string_view> keys) const {
  AllowKeys(keys);
  if (value_->size() != 1) {
    Fail(
        fmt::format("expected exactly one of the keys {}, found {}", Listed(keys), value_->size()));
  }
  return std::ranges::find(keys, value_->begin().key()) - keys.begin();
}

std::optional<JsonField> JsonField::Find(std::string_view key) const {
  RequireObject();
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return JsonField(*root_, *found);
}

JsonField JsonField::Get(std::string_view key) const {
  const std::optional<JsonField> field = Find(key);
  if (!field) Fail(fmt::format("the key \"{}\" is missing", key));
  return *field;
}

bool JsonField::IsList() const { return value_->is_array(); }

std::size_t JsonField::ItemCount() const {
  if (!IsList()) FailExpecting("a list");
  return value_->size();
}

JsonField JsonField::Item(std::size_t index) const { return {*root_, (*value_)[index]}; }

std::vector<JsonField> JsonField::List(std::size_t min_size, std::size_t max_size) const {
  if (!IsList() || value_->size() < min_size || value_->size() > max_size) {
    FailExpecting(min_size == max_size ? fmt::format("a list of {}", min_size)
                                       : fmt::format("a list of {} to {}", min_size, max_size));
  }
  std::vector<JsonField> items;
  items.reserve(value_->size());
  for (const Json& item : *value_) items.push_back({*root_, item});
  return items;
}

bool JsonField::Boolean() const {
  if (!value_->is_boolean()) FailExpecting("true or false");
  return value_->get<bool>();
}

double JsonField::Number() const {
  if (!value_->is_number() || !std::isfinite(value_->get<double>())) FailExpecting("a number");
  return value_->get<double>();
}

double JsonField::Number(double min, double max) const {
  if (!value_->is_number() || Number() < min || Number() > max) {
    FailExpecting(fmt::format("a number from {:g} to {:g}", min, max));
  }
  return Number();
}

float JsonField::Float() const {
  const auto value = static_cast<float>(Number());
  if (std::isinf(value)) FailExpecting("a number in the range of a 32-bit float");
  return value;
}

std::uint64_t JsonField::WholeNumber(std::int64_t min, std::uint64_t max) const {
  const auto fits = [&](auto number) {
    return std::cmp_greater_equal(number, min) && std::cmp_less_equal(number, max);
  };
  if (value_->is_number_unsigned()) {
    if (const auto number = value_->get<std::uint64_t>(); fits(number)) return number;
  } else if (value_->is_number()) {
    // Some writers spell 6 as 6.0.
    const auto number = value_->get<double>();
    if (std::abs(number) < 0x1p53 && number == std::trunc(number) &&
        fits(static_cast<std::int64_t>(number))) {
      return static_cast<std::int64_t>(number);
    }
  }
  FailExpecting(fmt::format("a whole number from {} to {}", min, max));
}

const std::string& JsonField::Text() const {
  if (!value_->is_string()) FailExpecting("text in quotes");
  return value_->get_ref<const std::string&>();
}

std::string JsonField::Line() const {
  if (std::ranges::any_of(Text(), [](unsigned char c) { return c < ' '; })) {
    FailExpecting("one line of text");
  }
  return Text();
}

std::size_t JsonField::IndexAmong(std::span<const std::string_view> names) const {
  const auto found = value_->is_string() ? std::ranges::find(names, Text()) : names.end();
  if (found == names.end()) FailExpecting("one of " + Listed(names));
  return found - names.begin();
}

void JsonField::RequireVersion(int newest) const {
  const int version = Integer(1, std::numeric_limits<int>::max());
  if (version > newest) {
    Fail(fmt::format("{} needs a newer gnomon; this one reads {}", version, newest));
  }
}

}  // namespace gnomon
