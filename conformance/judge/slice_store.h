// What a frame's surfaces may hold between the stretches that bands judge. Each plane is kept on
// its own, which forgets how a pixel's colour, depth and stencil belong together, and so only
// permits more.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "conformance/judge/possibility.h"
#include "reference/frame/effects.h"

namespace gnomon {

struct DepthChoice {
  Drawn visible{};
  DepthRange depth{};
};

struct DepthDoubt {
  std::vector<DepthChoice> choices{};
  TestedSurfaces tested{};
};

struct DepthCell {
  DepthChoice hull{};
  std::shared_ptr<const DepthDoubt> doubt{};
};

struct StencilCell {
  std::uint8_t least = 0;
  std::shared_ptr<const StencilSet> several{};

  static StencilCell Of(const StencilSet& values) {
    return {static_cast<std::uint8_t>(values.Span().lo),
            values.size() > 1 ? std::make_shared<const StencilSet>(values) : nullptr};
  }
  StencilSet Values() const { return several ? *several : StencilSet::Of(least); }
};

// Only the image of the slice's own plane is filled.
struct Cells {
  Image<ColorRange> color{};
  Image<DepthCell> depth{};
  Image<StencilCell> stencil{};
  DepthFormat format = DepthFormat::kD24S8;
};

// Some planes of a sheet. The others are null.
struct SheetCells {
  Image<ColorRange>* color = nullptr;
  Image<DepthCell>* depth = nullptr;
  Image<StencilCell>* stencil = nullptr;

  void Add(Cells& cells) {
    if (!cells.color.empty()) color = &cells.color;
    if (!cells.depth.empty()) depth = &cells.depth;
    if (!cells.stencil.empty()) stencil = &cells.stencil;
  }
  Possibility HullAt(int x, int y) const;
};

// The frame and the profile must outlive it.
class SliceStore {
 public:
  SliceStore(const Frame& frame, const DeviceProfile& profile)
      : frame_(&frame), profile_(&profile) {}

  // False while it holds kInitialContents and takes no memory.
  bool Has(const Slice& slice) const { return slices_.contains(slice); }
  Cells& CellsOf(const Slice& slice);

  void Apply(const Transfer& transfer);

 private:
  void Move(const Moving& moving);
  void Fill(const Filling& filling);
  void Discard(const Discarding& discarding);

  const Frame* frame_;
  const DeviceProfile* profile_;
  std::map<Slice, Cells> slices_;
};

}  // namespace gnomon
