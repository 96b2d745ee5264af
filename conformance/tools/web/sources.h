#pragma once

#include <string_view>

namespace gnomon {

// The text of an HTML or CSS file of this folder, or of a page's script with all that it imports.
// Throws std::out_of_range for any other name.
std::string_view WebSource(std::string_view name);

}  // namespace gnomon
