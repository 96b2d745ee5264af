#include "drivers/common/replayer.h"

#include <gtest/gtest.h>

#include "drivers/common/run_frame.h"
#include "reference/lattice/builder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

struct Quirks {
  bool clears = true;  // Otherwise every clear is left to the replayer.
  std::function<void(CapturedPlanes&)> spoil = [](CapturedPlanes& /*planes*/) {};
};

// The oracle, for frames without buffers. Its canvases are all one.
class OracleBackend final : public Backend {
 public:
  OracleBackend(const Playback& playback, Quirks quirks)
      : quirks_(std::move(quirks)),
        frame_{.target = playback.frame().target,
               .buffers = {{std::vector(kCoveringTriangle.begin(), kCoveringTriangle.end())}}},
        oracle_(frame_, {}) {}

  void Bind(Canvas /*canvas*/) override {}
  void Apply(const State& state) override { oracle_.Execute(SetState{state}); }
  std::optional<Clear> Erase(const Clear& clear) override {
    if (!quirks_.clears) return clear;
    oracle_.Execute(clear);
    return std::nullopt;
  }
  void Submit(const Draw& draw) override { oracle_.Execute(draw); }
  void Cover(State state) override {
    Apply(state);
    Submit({.count = 3});
  }
  void Update(const UpdateBuffer& /*update*/) override {}
  void Update(const UpdateTexture& /*update*/) override {}
  void Upload() override {}
  CapturedPlanes Read(const Planes& planes) override {
    oracle_.Execute(Capture{"read", planes});
    CapturedPlanes read = oracle_.TakeCaptures().front();
    quirks_.spoil(read);
    return read;
  }
  void Finish() override {}
  std::unique_ptr<TimerQuery> NewTimerQuery() override { return nullptr; }

 private:
  Quirks quirks_;
  Frame frame_;
  Rasterizer oracle_;
};

std::unique_ptr<Device> OracleWith(const Quirks& quirks) {
  return NewReplayingDevice({.profile = OracleProfile()}, [=](const Playback& playback) {
    return std::make_unique<OracleBackend>(playback, quirks);
  });
}

TEST(Replayer, BitPlanesRecoverEveryValueThroughABlenderThatIsOffByAFewSteps) {
  Frame frame{.target = {256, 1}};
  for (int x = 0; x < 256; ++x) {
    frame.commands.emplace_back(Clear{.stencil = x, .rect = Rect{x, 0, 1, 1}});
  }
  frame.commands.emplace_back(Capture{"first", {.stencil = true}});
  frame.commands.emplace_back(Capture{"again", {.stencil = true}});
  const auto device = OracleWith({.spoil = [](CapturedPlanes& planes) {
    std::ranges::fill(planes.stencil.pixels, 0);
    for (Rgba8& color : planes.color.pixels) {
      for (std::uint8_t& channel : color) channel += channel == 0 ? 5 : -5;
    }
  }});

  const Captures captures = RunFrame(*device, frame);

  for (int x = 0; x < 256; ++x) EXPECT_EQ(captures[0].stencil.at(x, 0), x);
  EXPECT_EQ(captures[1].stencil, captures[0].stencil);
}

TEST(Replayer, TakesTheReadbackThatWorksUnlessACaptureInsists) {
  const Frame frame{.target = {1, 1},
                    .commands = {Clear{.stencil = 7}, Capture{"any", {.stencil = true}},
                                 Capture{"direct", {.stencil = true}, /*direct=*/true}}};
  for (const bool direct_works : {true, false}) {
    const auto device = OracleWith({.spoil = [=](CapturedPlanes& planes) {
      if (direct_works) std::ranges::fill(planes.color.pixels, Rgba8{});
      if (!direct_works) std::ranges::fill(planes.stencil.pixels, 0);
    }});
    const Captures captures = RunFrame(*device, frame);

    EXPECT_EQ(device->Describe().bit_planes, !direct_works);
    EXPECT_EQ(captures[0].stencil.at(0, 0), 7);
    EXPECT_EQ(captures[1].stencil.at(0, 0), direct_works ? 7 : 0);
  }
}

TEST(Replayer, DrawsTheClearsThatTheBackEndLeavesAlsoAfterAReset) {
  const Frame frame{
      .target = {4, 3, DepthFormat::kD32FS8},
      .commands = {Clear{.color = Float4{1, 0, 1, 0}, .rect = Rect{0, 0, 2, 2}},
                   Clear{.depth = 0.3F, .rect = Rect{1, 1, 2, 2}},
                   Clear{.stencil = 0x3c, .rect = Rect{2, 0, 2, 3}, .stencil_mask = 0x0f},
                   Capture{"cleared", kAllPlanes}, ResetDevice{}, Capture{"reset", kAllPlanes}}};

  EXPECT_EQ(RunFrame(*OracleWith({.clears = false}), frame), Rasterize(frame));
}

}  // namespace
}  // namespace gnomon
