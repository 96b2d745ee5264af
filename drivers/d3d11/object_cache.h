#pragma once

#include <cstddef>
#include <map>
#include <utility>

#include "drivers/d3d11/gpu.h"

namespace gnomon::d3d11 {

// The objects made so far for one slot of the pipeline, and which of them is in it.
template <class Key, class Object>
class ObjectCache {
 public:
  // The object that must be bound for the key, or null if it is bound already. `create` is called
  // for a new key, and returns the object.
  template <class Create>
  Object* Switch(const Key& key, const Create& create) {
    if (bound_ && bound_->first == key) return nullptr;
    auto found = objects_.find(key);
    if (found == objects_.end()) {
      const ComPtr<Object> object = create();
      if (objects_.size() == kCapacity) objects_.clear();
      found = objects_.emplace(key, object).first;
    }
    bound_ = &*found;
    return bound();
  }

  Object* bound() const { return bound_->second.Get(); }

 private:
  // A device holds at most 4096 state objects of a kind, and frees them late.
  static constexpr std::size_t kCapacity = 1024;

  std::map<Key, ComPtr<Object>> objects_;
  const std::pair<const Key, ComPtr<Object>>* bound_ = nullptr;
};

}  // namespace gnomon::d3d11
