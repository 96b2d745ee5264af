#include "drivers/preload/contexts.h"

#include <map>
#include <mutex>
#include <utility>

namespace gnomon::preload {
namespace {

struct Context {
  int share_group = 0;  // Those that were made unseen may all share.
  unsigned error = 0;
};

std::mutex contexts_mutex;
int share_groups = 0;

// The map is never destroyed, as threads may still draw while the program exits.
Context& Known(const void* context) {
  static auto* const all = new std::map<const void*, Context>;
  return (*all)[context];
}

}  // namespace

void NoteNewContext(const void* context, const void* shared) {
  const std::scoped_lock lock(contexts_mutex);
  Known(context) = {.share_group = shared != nullptr ? Known(shared).share_group : ++share_groups};
}

int ShareGroupOf(const void* context) {
  const std::scoped_lock lock(contexts_mutex);
  return Known(context).share_group;
}

void KeepError(const void* context, unsigned error) {
  const std::scoped_lock lock(contexts_mutex);
  if (Known(context).error == 0) Known(context).error = error;
}

unsigned TakeError(const void* context) {
  const std::scoped_lock lock(contexts_mutex);
  return std::exchange(Known(context).error, 0);
}

}  // namespace gnomon::preload
