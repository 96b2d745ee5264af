#pragma once

#include <optional>
#include <span>
#include <vector>

#include "conformance/judge/fragment.h"
#include "conformance/judge/possibility.h"

namespace gnomon {

// The stencil values that a pass which only counts may leave. A closed volume's count is a winding
// number, so the edges that its triangles share give a device no freedom. None if a saturating
// operation may reach its limit midway, where the order of the fragments matters.
std::optional<StencilSet> CountedStencil(std::span<const Fragment> fragments,
                                         const Possibility& before, const TestedSurfaces& tested,
                                         NearBoundary& scratch);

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
