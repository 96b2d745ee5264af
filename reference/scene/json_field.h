#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/base/enum_names.h"

namespace gnomon {

// A value in a JSON text that a person wrote, with its place, such as `objects[2].scale`. Asking
// for what it is not throws InputError with the place and the cause; the caller adds the file.
class JsonField {
 public:
  // Allows comments and a byte-order mark. Refuses duplicate keys, and lists and objects nested
  // more than max_depth deep.
  static JsonField Parse(std::string_view text, std::size_t max_depth);

  [[noreturn]] void Fail(std::string_view cause) const;

  // For an object.
  void AllowKeys(std::initializer_list<std::string_view> known) const;
  std::optional<JsonField> Find(std::string_view key) const;
  JsonField Get(std::string_view key) const;

  bool IsObject() const;
  bool IsList() const;
  std::vector<JsonField> List(std::size_t min_size, std::size_t max_size) const;

  bool Boolean() const;
  double Number(double min, double max) const;
  int Integer(int min, int max) const;
  std::string Line() const;  // Text with no control characters.

  template <NamedEnum Enum>
  Enum Named() const {
    return static_cast<Enum>(IndexAmong(NamesOf(Enum{})));
  }

 private:
  JsonField(std::shared_ptr<const nlohmann::json> value, std::string place);

  void Expect(bool holds, std::string_view expected) const;
  std::size_t IndexAmong(std::span<const std::string_view> names) const;

  std::shared_ptr<const nlohmann::json> value_;  // It shares ownership of the whole text's value.
  std::string place_;
};

}  // namespace gnomon
