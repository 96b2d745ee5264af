// JSON values from text and CBOR, within limits that make any input safe to read. This header
// brings in the JSON library, so no public header includes it.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

namespace gnomon {

// Its objects keep their keys sorted, so equal values have equal bytes.
using Json = nlohmann::json;

struct JsonLimits {
  std::size_t depth = 0;   // Of lists and objects.
  std::size_t values = 0;  // Each costs tens of bytes in memory, and as little as one in the input.
};

// These throw InputError with the place and the cause. A repeated key is an error. A text may have
// comments.
Json ParseJsonText(std::string_view text, JsonLimits limits);
Json ParseCbor(std::string_view bytes, JsonLimits limits);

// For telling a file's kind: what is valid of the text, up to the first of these keys in its
// outermost object. That key is kept, without its value. Never throws InputError.
Json ParseJsonStart(std::string_view text, JsonLimits limits,
                    std::span<const std::string_view> last_keys = {});

// Throws InputError with the cause, after the place of a value that lies in the root.
[[noreturn]] void FailAt(const Json& root, const Json& value, std::string_view cause);

// As a JSON string, with U+FFFD for bytes that are not UTF-8.
std::string Quoted(std::string_view text);

// Quoted, and cut to a length that suits a message.
inline constexpr std::size_t kMaxExcerpt = 60;
std::string Excerpt(std::string_view text);

}  // namespace gnomon
