#pragma once

#include "conformance/judge/slice_store.h"

namespace gnomon {

// What State::fetch may read for the fragment at a pixel. The cells must outlive it.
class FetchBounds {
 public:
  FetchBounds(const Fetch& fetch, const Cells& cells) : fetch_(fetch), cells_(&cells) {}

  ColorRange FactorAt(int x, int y) const;  // Of the colour.
  Interval DepthAt(int x, int y) const;
  Range<std::uint8_t> StencilAt(int x, int y) const;

 private:
  template <class Cell>
  const Cell& CellAt(const Image<Cell>& image, int x, int y) const;
  LevelRange LitShareAt(int x, int y) const;

  Fetch fetch_;
  const Cells* cells_;
};

}  // namespace gnomon
