// JSON values to and from text and CBOR, within limits that make any input safe to read.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace gnomon {

// Its objects keep their keys sorted, so equal values have equal bytes.
using Json = nlohmann::json;

inline constexpr std::size_t kMaxNesting = 16;

// A value costs tens of bytes in memory and as little as one in the input. Files get more, as they
// spell out what a message holds in byte strings.
inline constexpr std::size_t kMaxMessageValues = 1 << 22;
inline constexpr std::size_t kMaxFileValues = 1 << 25;

// These throw InputError with the place and the cause. A repeated key is an error.
Json ParseText(std::string_view text);
Json ParseCbor(std::string_view bytes);

// Whether the text's outermost object has the key, even if the text breaks off after it.
bool TextHasKey(std::string_view text, std::string_view key);

void AppendCbor(const Json& value, std::string& bytes);

// As a JSON string, with U+FFFD for bytes that are not UTF-8.
std::string Quoted(std::string_view text);

// Quoted, and cut to a length that suits a message.
std::string Excerpt(std::string_view text);

}  // namespace gnomon
