#include "conformance/run/result.h"

#include <fmt/format.h>

namespace gnomon {

std::string Describe(const Mismatch& mismatch) {
  const std::string marginal =
      mismatch.marginal_pixels > 0 ? fmt::format(" ({} marginal)", mismatch.marginal_pixels) : "";
  return fmt::format(
      "capture \"{}\", {}: {} wrong pixel{}{}; the first, ({}, {}), is {}; "
      "permitted: {}",
      mismatch.capture, NameOf(mismatch.plane), mismatch.wrong_pixels,
      mismatch.wrong_pixels == 1 ? "" : "s", marginal, mismatch.x, mismatch.y, mismatch.actual,
      mismatch.permitted);
}

}  // namespace gnomon
