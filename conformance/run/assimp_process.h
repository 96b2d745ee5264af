#pragma once

#include <string>
#include <vector>

namespace gnomon {

// assimp crashes on some files, sound ones too. After this call it runs in a second copy of this
// program, and a crash is an InputError. Call it first in `main`: in that copy it does not return.
void IsolateAssimp(const std::vector<std::string>& arguments);

}  // namespace gnomon
