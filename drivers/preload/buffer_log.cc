#include "drivers/preload/buffer_log.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace gnomon::preload {
namespace {

void Change(Image<std::uint8_t>& unknown, const Rect& area, std::uint8_t bits, bool set) {
  const Rect rect = Intersect(area, {0, 0, unknown.width, unknown.height});
  for (int y = rect.y; y < rect.bottom() && !rect.empty(); ++y) {
    for (std::uint8_t& pixel : std::span(&unknown.at(rect.x, y), rect.width)) {
      pixel = set ? pixel | bits : pixel & ~bits;
    }
  }
}

// Only one of several samples is read, so an edge that shows in a pixel may also cross the next.
template <class Differs>
void Mark(Image<std::uint8_t>& unknown, int samples, std::uint8_t bit, const Differs& differs) {
  const int reach = samples > 1 ? 1 : 0;
  for (int y = 0; y < unknown.height; ++y) {
    for (int x = 0; x < unknown.width; ++x) {
      if (differs(x, y)) {
        Change(unknown, {x - reach, y - reach, 1 + 2 * reach, 1 + 2 * reach}, bit, /*set=*/true);
      }
    }
  }
}

// False if the plane could not be read both times.
template <class Pixel>
bool MarkChanges(const Image<Pixel>& before, const Image<Pixel>& after, int samples,
                 std::uint8_t bit, Image<std::uint8_t>& unknown) {
  if (before.empty() || after.empty()) return false;
  Mark(unknown, samples, bit, [&](int x, int y) { return before.at(x, y) != after.at(x, y); });
  return true;
}

// Gives the plane's commonest value, and makes just the other pixels unknown.
template <class Pixel>
Pixel SeedOf(const Image<Pixel>& plane, Pixel unread, int samples, std::uint8_t bit,
             Image<std::uint8_t>& unknown) {
  Change(unknown, {0, 0, unknown.width, unknown.height}, bit, /*set=*/plane.empty());
  if (plane.empty()) return unread;
  std::unordered_map<Pixel, std::size_t> counts;
  for (const Pixel value : plane.pixels) ++counts[value];
  const auto by_count = [](const auto& each) { return std::pair(each.second, each.first); };
  const Pixel commonest = std::ranges::max_element(counts, {}, by_count)->first;
  Mark(unknown, samples, bit, [&](int x, int y) { return plane.at(x, y) != commonest; });
  return commonest;
}

void AddOnce(std::vector<std::string>& sentences, const std::string& sentence) {
  if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(sentence);
}

std::string Assumption(const std::string& plane, const std::string& value, bool was_read) {
  return "The frame uses " + plane + " that it did not draw. The file clears it to " + value +
         (was_read ? ", the commonest value there." : ", since it cannot be read.");
}

}  // namespace

BufferLog::BufferLog(const Target& target)
    : frame_{.target = target},
      unknown_(Image<std::uint8_t>::Filled(target.width, target.height)) {}

void BufferLog::Add(const Clear& clear, const Access& access) {
  if (clear.stencil) CaptureCounts(access);
  Settle(access);
  const bool all_bits = clear.stencil_mask == 0xff;
  Seed({.depth = clear.depth && clear.rect, .stencil = clear.stencil && (clear.rect || !all_bits)},
       access);
  if (clear.depth) stale_.depth = false;
  if (clear.stencil) stale_.stencil = false;
  const int known =
      (clear.depth ? kDepthUnknown : 0) | (clear.stencil && all_bits ? kStencilUnknown : 0);
  Change(unknown_, clear.rect.value_or(frame_.target.bounds()), known, /*set=*/false);
  spread_ = 0;
  depth_is_new_ |= clear.depth.has_value();
  frame_.steps.emplace_back(clear);
}

void BufferLog::Add(const RecordedDraw& draw, std::span<const Float4> corners,
                    const Access& access) {
  const State& state = draw.state;
  const StencilUse use = StencilUseOf(state);
  Observe(use, access);
  if (corners.empty()) return;
  Settle(access);
  const bool meets_depth = state.depth.test || state.depth.bounds_test;
  Seed({.depth = meets_depth, .stencil = state.stencil.test}, access);
  if (meets_depth && use.writes) Spread(kDepthUnknown, kStencilUnknown);
  if (use.tests && WritesDepth(state)) Spread(kStencilUnknown, kDepthUnknown);

  frame_.steps.emplace_back(draw);
  frame_.corners.insert(frame_.corners.end(), corners.begin(), corners.end());
  depth_is_new_ |= WritesDepth(state);
  if (use.writes) only_readers_wrote_ = use.reads && (only_readers_wrote_ || !stencil_is_new_);
  stencil_is_new_ |= use.writes;
  if (use.writes) stencil_corners_ += corners.size();
}

void BufferLog::LeaveOut(const std::string& what, const StencilUse& use, const Access& access) {
  LeaveOutReader(what, use, access);
  if (use.writes && unheld_writer_.empty()) unheld_writer_ = what;
  if (attached_before_ != access.attached) Settle(access);
  if (before_ || (stale_.depth && stale_.stencil)) return;
  before_ = access.read();
  attached_before_ = access.attached;
}

void BufferLog::LeaveOutReader(const std::string& what, const StencilUse& use,
                               const Access& access) {
  Observe(use, access);
  Count(what);
}

void BufferLog::Forget(const Planes& planes, const std::string& what) {
  const bool is_loss = (planes.depth && !stale_.depth) || (planes.stencil && !stale_.stencil);
  if (is_loss && !what.empty()) Count(what);
  stale_.depth |= planes.depth;
  stale_.stencil |= planes.stencil;
  if (planes.stencil) stencil_is_new_ = false;
}

void BufferLog::CaptureCounts(const Access& access) {
  if (!stencil_is_new_ || !access.attached.stencil) return;
  Settle(access);
  Readout readout{access.read(), unknown_};
  const bool with_depth = access.attached.depth && !stale_.depth && depth_is_new_;
  if (with_depth) {
    depth_is_new_ = false;
  } else {
    readout.contents.depth = {};
  }
  frame_.readouts.push_back(std::move(readout));
  frame_.steps.emplace_back(RecordedCapture{with_depth});
  stencil_is_new_ = false;
}

void BufferLog::Settle(const Access& access) {
  if (!before_) return;
  const Contents after = access.read();
  const auto settle = [&](bool attached, const auto& old, const auto& now, std::uint8_t bit) {
    if (attached && !MarkChanges(old, now, frame_.target.samples, bit, unknown_)) {
      Change(unknown_, frame_.target.bounds(), bit, /*set=*/true);
    }
  };
  settle(attached_before_.depth, before_->depth, after.depth, kDepthUnknown);
  settle(attached_before_.stencil, before_->stencil, after.stencil, kStencilUnknown);
  before_.reset();
  spread_ = 0;
}

BufferLog BufferLog::Blitted(const Planes& planes) const {
  BufferLog copy = *this;
  copy.Forget({.depth = !planes.depth, .stencil = !planes.stencil}, "");
  if (planes.depth) copy.frame_.steps.emplace_back(RecordedBlit{});
  AddOnce(copy.frame_.assumptions,
          "The frame blits from one buffer to another. The file draws all in one.");
  return copy;
}

void BufferLog::Count(const std::string& what) {
  std::vector<Omission>& all = frame_.omissions;
  auto found = std::ranges::find(all, what, &Omission::what);
  if (found == all.end()) found = all.insert(all.end(), {what});
  ++found->count;
}

void BufferLog::Observe(const StencilUse& use, const Access& access) {
  if (use.reads) {
    if (!only_readers_wrote_) CaptureCounts(access);
    count_was_read_ |= counted_;
  }
  counted_ |= use.counts;
}

void BufferLog::Seed(const Planes& needed, const Access& access) {
  const bool depth = needed.depth && std::exchange(stale_.depth, false);
  const bool stencil = needed.stencil && std::exchange(stale_.stencil, false);
  if (!depth && !stencil) return;
  const Contents now = access.read();
  const int samples = frame_.target.samples;
  Clear clear;
  if (depth) {
    const DepthFormat format = frame_.target.depth_format.value_or(DepthFormat::kD24S8);
    const StoredDepth seed =
        SeedOf(now.depth, FarthestDepth(format), samples, kDepthUnknown, unknown_);
    clear.depth = static_cast<float>(std::clamp(DepthValue(seed, format), 0.0, 1.0));
    AddOnce(frame_.assumptions,
            Assumption("depth", std::to_string(*clear.depth), !now.depth.empty()));
    depth_is_new_ = true;
  }
  if (stencil) {
    clear.stencil = SeedOf<std::uint8_t>(now.stencil, 0, samples, kStencilUnknown, unknown_);
    AddOnce(frame_.assumptions,
            Assumption("stencil", std::to_string(*clear.stencil), !now.stencil.empty()));
  }
  frame_.steps.emplace_back(clear);
  spread_ = 0;
}

// Whether the draw covers a pixel is not asked.
void BufferLog::Spread(std::uint8_t from, std::uint8_t to) {
  if ((spread_ & to) != 0) return;
  for (std::uint8_t& pixel : unknown_.pixels) pixel |= (pixel & from) != 0 ? to : 0;
  spread_ |= to;
}

}  // namespace gnomon::preload
