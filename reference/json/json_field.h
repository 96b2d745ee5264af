#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/base/enum_names.h"

namespace gnomon {

// A value in a document, which must outlive it. Asking for what it is not throws InputError with
// its place, such as `objects[2].scale`, and the cause; the caller adds the file.
class JsonField {
 public:
  explicit JsonField(const nlohmann::json& root) : JsonField(root, root) {}

  const nlohmann::json& json() const { return *value_; }

  [[noreturn]] void Fail(std::string_view cause) const;
  [[noreturn]] void FailExpecting(std::string_view expected) const;

  bool IsObject() const;
  void AllowKeys(std::span<const std::string_view> known) const;
  void AllowKeys(std::initializer_list<std::string_view> known) const {
    AllowKeys(std::span(known));
  }
  // For an object that may have unknown keys: refuses one that is a slip of the pen for this.
  void RefuseMisspelt(std::string_view key) const;
  // Which of the keys is the object's only one.
  std::size_t OnlyKey(std::span<const std::string_view> keys) const;
  std::optional<JsonField> Find(std::string_view key) const;
  JsonField Get(std::string_view key) const;

  bool IsList() const;
  std::size_t ItemCount() const;
  JsonField Item(std::size_t index) const;
  std::vector<JsonField> List(std::size_t min_size, std::size_t max_size) const;

  bool Boolean() const;
  double Number() const;
  double Number(double min, double max) const;
  float Float() const;
  const std::string& Text() const;
  std::string Line() const;  // Text with no control characters.

  // `max` is not negative.
  template <std::integral Whole>
  Whole Integer(Whole min, Whole max) const {
    return static_cast<Whole>(WholeNumber(min, max));
  }

  template <NamedEnum Enum>
  Enum Named() const {
    return static_cast<Enum>(IndexAmong(NamesOf(Enum{})));
  }

  // Of a format's version. Ask first, since a newer file is likely to have keys unknown here.
  void RequireVersion(int newest) const;

 private:
  JsonField(const nlohmann::json& root, const nlohmann::json& value)
      : root_(&root), value_(&value) {}

  void RequireObject() const;
  std::uint64_t WholeNumber(std::int64_t min, std::uint64_t max) const;  // Modulo 2^64.
  std::size_t IndexAmong(std::span<const std::string_view> names) const;

  const nlohmann::json* root_;
  const nlohmann::json* value_;
};

}  // namespace gnomon
