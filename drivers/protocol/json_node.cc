#include "drivers/protocol/json_node.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::string Summary(const Json& json) {
  if (json.is_object()) return fmt::format("an object of {} keys", json.size());
  if (json.is_array()) return fmt::format("a list of {}", json.size());
  if (json.is_binary()) return "a byte string";
  if (json.is_string()) return Excerpt(json.get_ref<const std::string&>());
  return json.is_number_float() ? fmt::format("{}", json.get<double>()) : json.dump();
}

std::string Joined(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

// The names of a long list that start most like the given one, or all of a short list.
std::string Candidates(std::string_view given, std::span<const std::string_view> names) {
  constexpr std::size_t kShortList = 12;
  if (names.empty()) return "it takes none";
  if (names.size() <= kShortList) return "the keys here are " + Joined(names);
  std::vector<std::string_view> nearest;
  std::ptrdiff_t longest = 0;
  for (const std::string_view name : names) {
    const std::ptrdiff_t shared = std::ranges::mismatch(name, given).in1 - name.begin();
    if (shared > longest) nearest.clear();
    longest = std::max(longest, shared);
    if (shared == longest) nearest.push_back(name);
  }
  return "the nearest: " + Joined(nearest);
}

}  // namespace

void JsonNode::Fail(std::string_view cause) const {
  throw InputError(parent_ ? fmt::format("{}: {}", Place(), cause) : std::string(cause));
}

void JsonNode::FailExpecting(std::string_view expected) const {
  Fail(fmt::format("expected {}, found {}", expected, Summary(*json_)));
}

bool JsonNode::Has(std::string_view key) const {
  RequireObject();
  return json_->contains(key);
}

JsonNode JsonNode::Member(std::string_view key) const {
  if (!Has(key)) Fail(fmt::format("the key {} is missing", Excerpt(key)));
  const auto member = json_->find(key);
  return {*member, *this, member.key(), 0};
}

void JsonNode::AllowOnly(std::span<const std::string_view> keys) const {
  RequireObject();
  for (const auto& [key, value] : json_->get_ref<const Json::object_t&>()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      Fail(fmt::format("unknown key {}; {}", Excerpt(key), Candidates(key, keys)));
    }
  }
}

std::size_t JsonNode::OnlyKey(std::span<const std::string_view> keys) const {
  AllowOnly(keys);
  if (json_->size() != 1) FailExpecting("exactly one of the keys " + Joined(keys));
  return std::ranges::find(keys, json_->begin().key()) - keys.begin();
}

std::size_t JsonNode::ItemCount() const {
  if (!json_->is_array()) FailExpecting("a list");
  return json_->size();
}

JsonNode JsonNode::Item(std::size_t index) const { return {(*json_)[index], *this, {}, index}; }

bool JsonNode::Boolean() const {
  if (!json_->is_boolean()) FailExpecting("true or false");
  return json_->get<bool>();
}

std::int64_t JsonNode::Integer(std::int64_t least, std::int64_t greatest) const {
  // Every integer of the schema is exact as a double, and some writers spell 6 as 6.0.
  const double value = json_->is_number() ? json_->get<double>() : NAN;
  if (value != std::trunc(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(greatest)) {
    FailExpecting(fmt::format("a whole number from {} to {}", least, greatest));
  }
  return static_cast<std::int64_t>(value);
}

double JsonNode::Number() const {
  if (!json_->is_number() || !std::isfinite(json_->get<double>())) FailExpecting("a number");
  return json_->get<double>();
}

float JsonNode::Float() const {
  const auto value = static_cast<float>(Number());
  if (std::isinf(value)) FailExpecting("a number in the range of a 32-bit float");
  return value;
}

const std::string& JsonNode::Text() const {
  if (!json_->is_string()) FailExpecting("a string");
  return json_->get_ref<const std::string&>();
}

std::size_t JsonNode::Choice(std::span<const std::string_view> names) const {
  const auto name = json_->is_string() ? std::ranges::find(names, Text()) : names.end();
  if (name == names.end()) FailExpecting("one of " + Joined(names));
  return name - names.begin();
}

std::string JsonNode::Place() const {
  if (parent_ == nullptr) return {};
  const std::string above = parent_->Place();
  if (parent_->json_->is_array()) return fmt::format("{}[{}]", above, index_);
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", key_);
}

void JsonNode::RequireObject() const {
  if (!json_->is_object()) FailExpecting("an object");
}

}  // namespace gnomon
