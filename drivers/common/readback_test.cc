#include <gtest/gtest.h>

#include "drivers/common/bit_planes.h"
#include "drivers/common/direct_readback.h"
#include "drivers/common/run_frame.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

TEST(BitPlanes, RecoverEveryValueThroughABlenderThatIsOffByAFewSteps) {
  Frame frame{.target = {256, 1},
              .buffers = {{std::vector(kCoveringTriangle.begin(), kCoveringTriangle.end())}},
              .commands = {Clear{.color = Float4{}}}};
  for (int x = 0; x < 256; ++x) {
    frame.commands.emplace_back(Clear{.stencil = x, .rect = Rect{x, 0, 1, 1}});
  }
  for (const State& state : BitPlaneStates(0)) {
    frame.commands.insert(frame.commands.end(), {SetState{state}, Draw{.count = 3}});
  }
  frame.commands.emplace_back(Capture{"end", kAllPlanes});
  CapturedPlanes planes = Rasterize(frame).front();
  for (Rgba8& color : planes.color.pixels) {
    for (std::uint8_t& channel : color) channel += channel == 0 ? 5 : -5;
  }

  const Image<std::uint8_t> read = StencilFromBitPlanes(planes.color);

  for (int x = 0; x < 256; ++x) EXPECT_EQ(read.at(x, 0), x);
  EXPECT_EQ(read, planes.stencil);
}

// The oracle, whose readback in one of the two ways gives zeros.
class HalfBlindDevice final : public Device {
 public:
  explicit HalfBlindDevice(bool direct_works) : direct_works_(direct_works) {}

  DeviceInfo Describe() const override { return {.profile = OracleProfile()}; }
  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return std::make_unique<HalfBlindReplay>(frame, direct_works_);
  }

 private:
  struct HalfBlindReplay final : Replay {
    HalfBlindReplay(const Frame& frame, bool works) : oracle(frame, {}), direct_works(works) {}
    void Execute(const Command& command) override { oracle.Execute(command); }
    CapturedPlanes Read(const Capture& capture) override {
      oracle.Execute(capture);
      CapturedPlanes planes = oracle.TakeCaptures().front();
      if (capture.direct != direct_works) std::ranges::fill(planes.stencil.pixels, 0);
      return planes;
    }
    void Finish() override {}
    void Rewind() override {}

    Rasterizer oracle;
    bool direct_works;
  };

  bool direct_works_;
};

TEST(PreferDirectReadback, TakesTheWayThatWorksUnlessACaptureInsists) {
  const Frame frame{.target = {1, 1},
                    .commands = {Clear{.stencil = 7}, Capture{"any", {.stencil = true}},
                                 Capture{"direct", {.stencil = true}, /*direct=*/true}}};
  for (const bool direct_works : {true, false}) {
    const auto device = PreferDirectReadback(std::make_unique<HalfBlindDevice>(direct_works));
    const Captures captures = RunFrame(*device, frame);

    EXPECT_EQ(device->Describe().bit_planes, !direct_works);
    EXPECT_EQ(captures[0].stencil.at(0, 0), 7);
    EXPECT_EQ(captures[1].stencil.at(0, 0), direct_works ? 7 : 0);
  }
}

}  // namespace
}  // namespace gnomon
