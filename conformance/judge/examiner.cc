#include "conformance/judge/examiner.h"

namespace gnomon {

DeviceProfile LoosestProfile() {
  DeviceProfile profile = OracleProfile();
  profile.api = Api::kOpenGl;
  profile.subpixel_bits = 4;
  return profile;
}

Examiner::Examiner(const Frame& frame, const DeviceProfile& profile)
    : bounds_(frame.target.bounds()), permitted_(Permit(frame, profile)) {
  const auto all = PixelMask::Filled(frame.target.width, frame.target.height, 1);
  PermitFlaws(frame, profile, all,
              [&](std::size_t capture, int x, int y, const Possibility& flawed) {
                PermittedPlanes& planes = permitted_[capture];
                if (!planes.color.empty())
                  planes.color.at(x, y) = Hull(planes.color.at(x, y), flawed.color);
                if (!planes.depth.empty())
                  planes.depth.at(x, y) = Hull(planes.depth.at(x, y), flawed.depth);
                if (!planes.stencil.empty())
                  planes.free[y][x] = planes.StencilAt(x, y) |= flawed.stencil;
              });
}

bool Examiner::Fails(const Captures& captures) const {
  for (std::size_t index = 0; index < captures.size(); ++index) {
    for (int y = 0; y < bounds_.height; ++y) {
      for (int x = 0; x < bounds_.width; ++x) {
        if (!permitted_[index].Permits(captures[index], x, y)) return true;
      }
    }
  }
  return false;
}

}  // namespace gnomon
