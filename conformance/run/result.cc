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

SampleName SplitCaptureName(const std::string& name) {
  for (int sample = 0; sample < kMaxSamples; ++sample) {
    const std::string ending = fmt::format("-s{}", sample);
    if (name.size() > ending.size() && name.ends_with(ending))
      return {name.substr(0, name.size() - ending.size()), sample};
  }
  return {name};
}

}  // namespace gnomon
