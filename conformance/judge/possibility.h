// What a pixel in doubt may hold: a few possibilities, each keeping together what belongs together,
// such as a visible triangle with its colour, or a stencil value with whether light was added.
#pragma once

#include <vector>

#include "conformance/judge/fragment.h"
#include "conformance/judge/ranges.h"

namespace gnomon {

struct Possibility {
  Drawn visible{};  // What wrote the depth.
  DepthRange depth{};
  ColorRange color{};
  StencilSet stencil{};
};

using Possibilities = std::vector<Possibility>;

// Adds a possibility, merging it with one that differs only in colour or only in stencil.
void Include(Possibilities& all, const Possibility& one);

Possibility HullOf(const Possibilities& all);

// Surfaces that went through the depth test at a pixel since it last kept anything but the nearest
// (or the farthest) depth. If one covers the pixel, its depth is not on the passing side of the
// stored one, so drawing it again, as a cap or to add light, is not a near tie.
struct TestedSurfaces {
  Orders passing = 0;
  std::vector<Drawn> surfaces{};
};

// How the fragment's depth may compare with a depth that `visible` wrote. None means that the
// fragment cannot be there.
inline Orders OrdersAgainst(const Fragment& fragment, const DepthRange& depth,
                            const Drawn& visible) {
  const Orders orders = OrdersOf(fragment.depth, depth);
  if (fragment.stray) return orders;
  if (visible.rules == nullptr || visible.triangle != fragment.surface.triangle) return orders;
  return orders & OrdersOfTwins(fragment.rules(), *visible.rules, fragment.at_planes,
                                fragment.may_lose_bias);
}

// The orders that earlier tests leave open for the fragment.
Orders OrdersLeftBy(const TestedSurfaces& tested, const Fragment& fragment);

// Whether the possibility's visible surface is this very triangle, which therefore covers the
// pixel.
bool IsVisible(const Fragment& fragment, const Possibility& possibility);

// Includes in `after` all that `before` may become if the fragment covers the pixel.
void ApplyFragment(const Fragment& fragment, Orders open, const Possibility& before,
                   Possibilities& after);

}  // namespace gnomon
