#include "reference/frame/fields.h"

#include <algorithm>
#include <string>

namespace gnomon {
namespace {

constexpr auto kDescriptors = [] {
  std::array<FieldDescriptor, kFieldCount> descriptors;
  std::size_t at = 0;
  ForEachDescriptor([&](const FieldDescriptor& descriptor, const auto& /*test_values*/) {
    descriptors[at++] = descriptor;
  });
  return descriptors;
}();
static_assert(kDescriptors[53].name == std::string_view("light"), "a new field goes at the end");

}  // namespace

const FieldDescriptor& DescriptorOf(Field field) { return kDescriptors[field]; }

std::optional<Field> FieldNamed(std::string_view name) {
  const auto* field = std::ranges::find(kFields, name, FieldName);
  return field == kFields.end() ? std::nullopt : std::optional(*field);
}

std::optional<Field> OnOtherFace(Field field) {
  const std::string_view name = FieldName(field);
  const std::string part(name.substr(name.rfind('.') + 1));
  if (name.starts_with("stencil.front.")) return FieldNamed("stencil.back." + part);
  if (name.starts_with("stencil.back.")) return FieldNamed("stencil.front." + part);
  return std::nullopt;
}

FieldSet Differences(const State& a, const State& b) {
  FieldSet differences;
  std::size_t field = 0;
  ForEachField(
      [&](const char* /*name*/, const auto& x, const auto& y) { differences[field++] = x != y; }, a,
      b);
  return differences;
}

void CopyField(Field field, const State& from, State& to) {
  std::size_t at = 0;
  ForEachField(
      [&](const char* /*name*/, const auto& source, auto& target) {
        if (at++ == field) target = source;
      },
      from, to);
}

bool UsesOnly(const FieldSet& accepted, const State& state) {
  return accepted.all() || (Differences(state, {}) & ~accepted).none();
}

}  // namespace gnomon
