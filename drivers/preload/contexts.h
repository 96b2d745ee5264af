// What is known of each of the program's contexts, which it may move between threads.
#pragma once

namespace gnomon::preload {

// `shared` is the context whose objects it shares, or null.
void NoteNewContext(const void* context, const void* shared);

// Equal for contexts in which a name means the same texture, renderbuffer or program.
int ShareGroupOf(const void* context);

// An error that the recorder took before the program asked for it. Only the first is kept, as in a
// context with one error flag. 0 is GL_NO_ERROR.
void KeepError(const void* context, unsigned error);
unsigned TakeError(const void* context);

}  // namespace gnomon::preload
