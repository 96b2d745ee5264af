#pragma once

#include <string>
#include <string_view>

namespace gnomon::gl {

// A source of shader_source.h with its switches resolved, and without what it declares and never
// uses. It knows only the few forms that those sources take.
std::string PlainGlsl(std::string_view source, bool es);

}  // namespace gnomon::gl
