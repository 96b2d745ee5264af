#pragma once

#include <algorithm>

#include "drivers/gl/framebuffer.h"
#include "reference/frame/captures.h"

namespace gnomon::gl {

// Reads planes of a framebuffer of one sample and one layer by OpenGL's own calls, and leaves it
// bound. Each format is read in its own type, so that no conversion rounds it.
void ReadPlanes(Objects& objects, const Framebuffer& from, const Planes& planes, Readback way,
                CapturedPlanes& into);

// The same for StorageKind::kWords.
Image<std::uint32_t> ReadWords(Objects& objects, const Framebuffer& from);

template <class Pixel, class Word, class Convert>
Image<Pixel> Converted(const Image<Word>& words, const Convert& convert) {
  auto image = Image<Pixel>::Filled(words.width, words.height);
  std::ranges::transform(words.pixels, image.pixels.begin(),
                         [&](const Word& word) { return static_cast<Pixel>(convert(word)); });
  return image;
}

}  // namespace gnomon::gl
