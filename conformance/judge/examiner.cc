#include "conformance/judge/examiner.h"

#include "conformance/judge/margins.h"

namespace gnomon {

DeviceProfile LoosestProfile() {
  DeviceProfile profile = OracleProfile();
  profile.api = Api::kOpenGl;
  profile.subpixel_bits = 4;
  return profile;
}

Examiner::Examiner(const Frame& frame, const DeviceProfile& profile)
    : permitted_(Permit(frame, profile)) {
  for (std::size_t capture = 0; capture < permitted_.size(); ++capture) {
    margins_.push_back({.capture = capture,
                        .marks = Image<PixelMark>::Filled(frame.target.width, frame.target.height,
                                                          PixelMark::kWrong)});
  }
  MarkMargins(frame, profile, margins_);
}

bool Examiner::Fails(const Captures& captures) const {
  for (std::size_t index = 0; index < captures.size(); ++index) {
    const Image<PixelMark>& marks = margins_[index].marks;
    for (int y = 0; y < marks.height; ++y) {
      for (int x = 0; x < marks.width; ++x) {
        if (marks.at(x, y) == PixelMark::kWrong &&
            !permitted_[index].Permits(captures[index], x, y))
          return true;
      }
    }
  }
  return false;
}

}  // namespace gnomon
