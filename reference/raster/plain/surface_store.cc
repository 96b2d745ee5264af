#include "reference/raster/plain/surface_store.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "reference/base/overloaded.h"
#include "reference/raster/plain/depth.h"

namespace gnomon {
namespace {

// Calls visit(pointer to the member of Texels that holds the plane).
template <class Visit>
void WithMemberOf(Plane plane, const Visit& visit) {
  switch (plane) {
    case Plane::kColor: visit(&Texels::color); break;
    case Plane::kDepth: visit(&Texels::depth); break;
    case Plane::kStencil: visit(&Texels::stencil); break;
  }
}

void MakeInitial(Texels& texels, Plane plane, const Rect& bounds, DepthFormat format) {
  const auto fill = [&]<class Pixel>(Image<Pixel>& image, const Pixel& value) {
    if (image.empty())
      image = Image<Pixel>::Filled(bounds.width + Framebuffer::kRowPadding, bounds.height, value);
  };
  Rgba8 color{};
  std::ranges::transform(*kInitialContents.color, color.begin(), ToUnorm8);
  if (plane == Plane::kColor) fill(texels.color, color);
  if (plane == Plane::kDepth) fill(texels.depth, EncodeDepth(*kInitialContents.depth, format));
  if (plane == Plane::kStencil) fill(texels.stencil, *kInitialContents.stencil);
}

// Colour is averaged in either of its modes.
Rgba8 Resolved(std::span<const Rgba8> samples, ResolveMode /*mode*/, DepthFormat /*format*/) {
  Rgba8 average{};
  for (int channel = 0; channel < 4; ++channel) {
    std::size_t sum = samples.size() / 2;
    for (const Rgba8& sample : samples) sum += sample[channel];
    average[channel] = static_cast<std::uint8_t>(sum / samples.size());
  }
  return average;
}

template <std::integral Value>
Value Resolved(std::span<const Value> samples, ResolveMode mode, DepthFormat format) {
  switch (mode) {
    case ResolveMode::kAny:
    case ResolveMode::kSampleZero: return samples[0];
    case ResolveMode::kMin: return std::ranges::min(samples);
    case ResolveMode::kMax: return std::ranges::max(samples);
    case ResolveMode::kAverage: break;
  }
  double sum = 0;
  for (const Value sample : samples) sum += DepthValue(sample, format);
  const double average = sum / static_cast<double>(samples.size());
  return static_cast<Value>(RoundDepth(static_cast<float>(average * DepthScale(format)), format));
}

// Stripes of values that no case asks for, so that a result which rests on them shows.
void FillDiscarded(Texels& texels, Plane plane, const Rect& rect, DepthFormat format) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      const bool odd = (x + y) % 2 == 1;
      if (plane == Plane::kColor)
        texels.color.at(x, y) = odd ? Rgba8{251, 3, 247, 89} : Rgba8{7, 241, 11, 167};
      if (plane == Plane::kDepth) texels.depth.at(x, y) = EncodeDepth(odd ? 0.03F : 0.97F, format);
      if (plane == Plane::kStencil) texels.stencil.at(x, y) = odd ? 0xd3 : 0x2c;
    }
  }
}

template <class Pixel>
void CopyRows(const Image<Pixel>& from, int first_row, Image<Pixel>& to, const Rect& rect) {
  for (int y = 0; y < rect.height; ++y) {
    std::copy_n(&from.at(0, first_row + y), rect.width, &to.at(rect.x, rect.y + y));
  }
}

}  // namespace

Framebuffer SurfaceStore::FramebufferOf(const Binding& binding, const Sheet& sheet) {
  const Rect bounds = binding.target.bounds();
  const DepthFormat format = binding.target.depth_format.value_or(own_format_);
  const auto texels = [&](Plane plane) -> Texels& {
    if (sheet[plane]) return Held(*sheet[plane]);
    Texels& stand_in = stand_ins_[{bounds.width, bounds.height}];
    // The depth bounds test always runs, and 0 is within the widest bounds of every format.
    if (plane == Plane::kDepth && stand_in.depth.empty()) {
      stand_in.depth =
          Image<StoredDepth>::Filled(bounds.width + Framebuffer::kRowPadding, bounds.height);
    }
    MakeInitial(stand_in, plane, bounds, format);
    return stand_in;
  };
  return {bounds, format, texels(Plane::kColor).color, texels(Plane::kDepth).depth,
          texels(Plane::kStencil).stencil};
}

void SurfaceStore::Apply(const Transfer& transfer) {
  std::visit(Overloaded{[&](const Moving& moving) { Move(moving); },
                        [&](const Filling& filling) {
                          WithMemberOf(filling.to.plane, [&](auto member) {
                            CopyRows(filling.texels->*member, filling.first_row,
                                     Held(filling.to).*member, filling.rect);
                          });
                        },
                        [&](const Discarding& discarding) {
                          const auto& [slice, rect] = discarding;
                          FillDiscarded(Held(slice), slice.plane, rect, FormatOf(slice));
                        }},
             transfer);
}

CapturedPlanes SurfaceStore::Read(const Capture& capture) {
  const Rect bounds = BoundsOf(*frame_, capture);
  Texels read;
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!capture.planes.Has(plane)) continue;
    WithMemberOf(plane, [&]<class Pixel>(Image<Pixel> Texels::* member) {
      read.*member = Image<Pixel>::Filled(bounds.width, bounds.height);
      CopyRows(Held(SliceOf(capture, plane)).*member, 0, read.*member, bounds);
    });
  }
  return {capture.name, std::move(read.color), std::move(read.depth), std::move(read.stencil)};
}

DepthFormat SurfaceStore::FormatOf(const Slice& slice) const {
  return SurfaceOf(*frame_, slice.surface).depth_format.value_or(own_format_);
}

Texels& SurfaceStore::Held(const Slice& slice) {
  Texels& texels = slices_[slice];
  MakeInitial(texels, slice.plane, BoundsOf(*frame_, slice),
              slice.plane == Plane::kDepth ? FormatOf(slice) : own_format_);
  return texels;
}

void SurfaceStore::Move(const Moving& moving) {
  const DepthFormat format = FormatOf(moving.to);
  WithMemberOf(moving.to.plane, [&]<class Pixel>(Image<Pixel> Texels::* member) {
    std::vector<const Image<Pixel>*> from;
    from.reserve(moving.from.size());
    for (const Slice& slice : moving.from) from.push_back(&(Held(slice).*member));
    Image<Pixel>& to = Held(moving.to).*member;
    std::vector<Pixel> samples(from.size());
    const Rect& rect = moving.to_rect;
    for (int y = rect.y; y < rect.bottom(); ++y) {
      const int row = moving.SourceY(y);
      for (int x = rect.x; x < rect.right(); ++x) {
        const int column = moving.SourceX(x);
        for (std::size_t i = 0; i < from.size(); ++i) samples[i] = from[i]->at(column, row);
        to.at(x, y) = Resolved(std::span<const Pixel>(samples), moving.mode, format);
      }
    }
  });
}

}  // namespace gnomon
