#pragma once

#include <span>
#include <vector>

#include "conformance/judge/fragment.h"
#include "conformance/judge/possibility.h"

namespace gnomon {

// A pixel at which some decision may go either way. A pass's fragments wait here until it ends,
// because what they may do together is far less than what each may do alone.
struct Doubt {
  Possibilities possibilities{};
  TestedSurfaces tested{};
  std::vector<Fragment> waiting{};
};

// Holds scratch space, so one serves many pixels.
class DoubtResolver {
 public:
  // Applies the waiting fragments, which are those of one pass.
  void Resolve(Doubt& doubt);

 private:
  bool ApplyAsCounts(Doubt& doubt);
  void ApplyInOrder(Doubt& doubt, bool still_tested);
  std::size_t SheetLength(std::span<const Fragment> fragments);
  void ApplyOneOf(std::span<const Fragment> choices, bool may_miss, const TestedSurfaces& tested,
                  Possibilities& possibilities);
  void DropWhatIsHidden(Doubt& doubt, Orders passing);

  NearBoundary boundary_;
  Possibilities next_;
  std::vector<Orders> open_;
  std::vector<const Fragment*> by_depth_;
};

}  // namespace gnomon
