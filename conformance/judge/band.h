#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "conformance/judge/doubt.h"
#include "conformance/judge/fragment.h"
#include "conformance/judge/permitted.h"
#include "reference/frame/api_rules.h"

namespace gnomon {

// All that some rows of the target may hold. Most pixels are never in doubt, and take each fragment
// at once; the others get a Doubt.
class Band {
 public:
  explicit Band(const Rect& area);

  // False if the fragment surely changes nothing, so that it need not be shaded.
  bool Matters(int x, int y, const Fragment& fragment) const;
  void Take(int x, int y, const Fragment& fragment);

  // Settles the fragments taken so far. Clear and Read expect that to have been done.
  void EndPass();
  void ClearPlanes(const Clear& clear, const ClearExtent& extent, DepthFormat format);
  void Read(PermittedPlanes& planes) const;

 private:
  // With a Doubt, only `depth` is kept up, as the hull of its possibilities.
  struct Pixel {
    Surface visible{};
    DepthRange depth{};
    ColorRange color{};
    std::uint8_t stencil = 0;
    std::int32_t doubt = -1;
  };

  std::size_t IndexOf(int x, int y) const {
    return static_cast<std::size_t>(y - area_.y) * area_.width + x;
  }
  static bool TakeAtOnce(const Fragment& fragment, Pixel& pixel);
  Doubt& DoubtOf(Pixel& pixel);
  void Summarize(Pixel& pixel);

  Rect area_;
  std::vector<Pixel> pixels_;
  std::deque<Doubt> doubts_;
  std::vector<std::int32_t> spare_doubts_;
  std::vector<std::size_t> waiting_pixels_;
  DoubtResolver resolver_;
};

}  // namespace gnomon
