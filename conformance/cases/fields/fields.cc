#include "conformance/cases/fields/fields.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

constexpr auto kNames = [] {
  std::array<std::string_view, kFieldCount> names;
  Field field = 0;
  ForEachField([&](const char* name) { names[field++] = name; });
  return names;
}();

template <class Value>
std::string TextOf(const Value& value) {
  return fmt::format("{}", value);
}

std::string TextOf(const Rect& rect) {
  return fmt::format("{}x{}+{}+{}", rect.width, rect.height, rect.x, rect.y);
}

std::string TextOf(ColorMask mask) {
  std::string channels;
  for (int c = 0; c < 4; ++c) {
    if (Writes(mask, c)) channels += "rgba"[c];
  }
  return channels.empty() ? "none" : channels;
}

template <std::size_t Size>
std::string TextOf(const std::array<float, Size>& values) {
  return fmt::format("{}", fmt::join(values, ","));
}

template <class Value>
std::string TextOf(const std::optional<Value>& value) {
  return value ? TextOf(*value) : "none";
}

}  // namespace

std::string_view FieldName(Field field) { return kNames[field]; }

std::optional<Field> FieldNamed(std::string_view name) {
  const auto field = static_cast<Field>(std::ranges::find(kNames, name) - kNames.begin());
  return field < kFieldCount ? std::optional(field) : std::nullopt;
}

std::optional<Field> OnOtherFace(Field field) {
  const std::string_view name = kNames[field];
  const std::string part(name.substr(name.rfind('.') + 1));
  if (name.starts_with("stencil.front.")) return FieldNamed("stencil.back." + part);
  if (name.starts_with("stencil.back.")) return FieldNamed("stencil.front." + part);
  return std::nullopt;
}

FieldSet Differences(const State& a, const State& b) {
  FieldSet differences;
  Field field = 0;
  ForEachField(
      [&](const char* /*name*/, const auto& x, const auto& y) { differences[field++] = x != y; }, a,
      b);
  return differences;
}

void CopyField(Field field, const State& from, State& to) {
  Field at = 0;
  ForEachField(
      [&](const char* /*name*/, const auto& source, auto& target) {
        if (at++ == field) target = source;
      },
      from, to);
}

std::string FieldText(Field field, const State& state) {
  std::string text;
  Field at = 0;
  ForEachField(
      [&](const char* name, const auto& value) {
        if (at++ == field) text = fmt::format("{}={}", name, TextOf(value));
      },
      state);
  return text;
}

}  // namespace gnomon
