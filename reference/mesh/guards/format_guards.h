#pragma once

#include <string>
#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// assimp takes some damage for geometry, crashes on some, and misreads some sound files; each guard
// in this folder says what assimp 5.2 does without it. This returns the same mesh in a form that it
// reads rightly, or throws InputError with the place and the cause; the caller adds the file.
// `origin` is used where the file's coordinates may be finer than floats, and can be rewritten.
GuardedFile GuardFormat(const std::string& extension, std::string_view bytes, const Vec3d& origin);

}  // namespace gnomon
