#include "reference/raster/tuned/counter.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/count_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/band_counter-inl.h"
#include "reference/raster/tuned/fragment_counter-inl.h"
#include "reference/raster/tuned/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

void CountKernel(const CountWork& work, BandCounts& band, BandCounts::Scratch& scratch) {
  Counter(work, band, scratch).Run();
}

void SumKernel(const BandCounts& band, BandCounts::Scratch& scratch) {
  const hn::CappedTag<std::uint8_t, Framebuffer::kRowPadding> bytes;
  const int top = band.band * kBandRows;
  std::uint8_t* const stencil = &band.framebuffer.stencil.at(0, top);
  const std::ptrdiff_t pitch = band.framebuffer.stencil.width;
  for (int row = 0; row < std::min(kBandRows, band.framebuffer.bounds.height - top); ++row) {
    const Columns& touched = band.touched[row / kTileRows];
    const std::ptrdiff_t first = row * pitch + touched.first;
    const std::ptrdiff_t end = row * pitch + touched.end;
    if (touched.empty()) continue;
    if (band.target.InBytes()) {
      SumDifferences(bytes, scratch.byte_differences.data(), first, end,
                     [&](std::ptrdiff_t at, auto sums) HWY_ATTR {
                       hn::StoreU(hn::Add(hn::LoadU(bytes, stencil + at), sums), bytes,
                                  stencil + at);
                     });
      continue;
    }
    WithCounts(band, [&](auto counts) HWY_ATTR {
      SumDifferences(Ints(), scratch.wide_differences.data(), first, end,
                     [&](std::ptrdiff_t at, IntVec sums) HWY_ATTR { counts.Add(at, sums); });
    });
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {
namespace {

BandCounts::Scratch& ThreadScratch() {
#ifdef __MINGW32__
  // MinGW frees a thread's variables before it destroys them (GCC bug 80816), so this one is never
  // destroyed.
  thread_local BandCounts::Scratch& scratch = *new BandCounts::Scratch();
#else
  thread_local BandCounts::Scratch scratch;
#endif
  return scratch;
}

template <class Value>
void GrowTo(std::vector<Value>& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

}  // namespace

HWY_EXPORT(CountKernel);
HWY_EXPORT(SumKernel);

void BandCounts::Add(const CountWork& work) {
  if (std::ranges::none_of(work.chunks, [&](const Chunk& chunk) { return chunk.Reaches(band); })) {
    return;
  }
  if (work.target != target) Flush();
  target = work.target;
  Scratch& scratch = ThreadScratch();
  if (scratch.in_use && !holds_scratch) scratch = {};  // An exception ended its last use.
  scratch.in_use = holds_scratch = true;
  for (TileRanges& ranges : scratch.ranges) ranges.MakeRoom(framebuffer);
  const std::size_t pixels = std::size_t{kBandRows} * framebuffer.stencil.width;
  if (target.InBytes()) {
    GrowTo(scratch.byte_differences, pixels);
  } else {
    GrowTo(scratch.wide_differences, pixels);
  }
  GrowTo(scratch.tallies, work.edges->tops().size());
  HWY_DYNAMIC_DISPATCH(CountKernel)(work, *this, scratch);
}

void BandCounts::Flush() {
  if (!holds_scratch) return;
  Scratch& scratch = ThreadScratch();
  HWY_DYNAMIC_DISPATCH(SumKernel)(*this, scratch);
  scratch.in_use = holds_scratch = false;
  touched = {};
  summarized = {};
}

}  // namespace gnomon
#endif
