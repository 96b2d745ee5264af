#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "drivers/protocol/document.h"

namespace gnomon {

// A JSON value that knows its place, such as commands[3].draw.count. Whatever is asked of it and
// does not hold throws InputError with that place. A node's parent must outlive it.
class JsonNode {
 public:
  explicit JsonNode(const Json& root) : json_(&root) {}

  const Json& json() const { return *json_; }

  [[noreturn]] void Fail(std::string_view cause) const;
  [[noreturn]] void FailExpecting(std::string_view expected) const;

  bool Has(std::string_view key) const;
  JsonNode Member(std::string_view key) const;
  void AllowOnly(std::span<const std::string_view> keys) const;
  // Which of the keys is the object's only one.
  std::size_t OnlyKey(std::span<const std::string_view> keys) const;

  std::size_t ItemCount() const;
  JsonNode Item(std::size_t index) const;

  bool Boolean() const;
  std::int64_t Integer(std::int64_t least, std::int64_t greatest) const;
  double Number() const;
  float Float() const;
  const std::string& Text() const;
  // Which of the names the string is.
  std::size_t Choice(std::span<const std::string_view> names) const;

 private:
  JsonNode(const Json& json, const JsonNode& parent, std::string_view key, std::size_t index)
      : json_(&json), parent_(&parent), key_(key), index_(index) {}

  std::string Place() const;
  void RequireObject() const;

  const Json* json_;
  const JsonNode* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = 0;
};

}  // namespace gnomon
