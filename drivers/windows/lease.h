#pragma once

#include <cstdlib>
#include <exception>
#include <memory>
#include <string_view>
#include <utility>

namespace gnomon::windows {

// One frame's use of what is costly to make. It goes back on its shelf for the next frame, unless
// this one ends in an error or GNOMON_FRESH is 1.
template <class Kept>
class Lease {
 public:
  // The arguments make a new one if the shelf is empty.
  template <class... Arguments>
  explicit Lease(std::unique_ptr<Kept>& shelf, const Arguments&... arguments)
      : shelf_(&shelf), held_(shelf ? std::move(shelf) : std::make_unique<Kept>(arguments...)) {
    const char* fresh = std::getenv("GNOMON_FRESH");
    if (fresh != nullptr && std::string_view(fresh) == "1") KeepNothing();
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  ~Lease() {
    if (shelf_ != nullptr && std::uncaught_exceptions() == 0) *shelf_ = std::move(held_);
  }

  void KeepNothing() { shelf_ = nullptr; }

  Kept& operator*() const { return *held_; }
  Kept* operator->() const { return held_.get(); }

 private:
  std::unique_ptr<Kept>* shelf_;
  std::unique_ptr<Kept> held_;
};

}  // namespace gnomon::windows
