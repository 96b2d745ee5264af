#pragma once

#include <cstddef>
#include <string_view>

namespace gnomon {

// assimp recurses over brackets and XML elements, and accepts some texts that leave them open.
// Returns how many are open at the end.
std::size_t CheckBracketNesting(std::string_view text);
void CheckXmlNesting(std::string_view text);

// For formats in which assimp takes a part of a file for the whole, or crashes on it.
void CheckEnding(std::string_view extension, std::string_view bytes);

}  // namespace gnomon
