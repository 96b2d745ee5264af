#include "conformance/judge/blending.h"

namespace gnomon {

ColorRange AlphaBlended(ColorRange source, ColorRange target) {
  const auto part = [](const ColorRange& color, int share) {
    const LevelRange level = Levels(share, share);
    return Product(color, {level, level, level, level});
  };
  const auto at = [&](int share) { return Sum(part(source, share), part(target, 255 - share)); };
  const int least = source[3].lo;
  ColorRange hull = at(least);
  for (int share = source[3].hi; share > least; --share) hull = Hull(hull, at(share));
  return hull;
}

}  // namespace gnomon
