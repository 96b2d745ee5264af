#pragma once

#include <initializer_list>
#include <string>

namespace gnomon::gl {

// The real path of the loaded file that holds the first of these addresses to lie in any. Throws if
// none does.
std::string SharedObjectHolding(std::initializer_list<const void*> addresses);

}  // namespace gnomon::gl
