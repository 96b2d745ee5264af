// Bugs of a coarse depth buffer. It keeps, for each block, a depth that no pixel lies behind, and
// culls a draw from the blocks where it is wholly behind that. It serves one direction of the test,
// from a clear that opens a pass until something happens that it cannot follow.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "conformance/tools/cli/broken_gl_coarse_depth.h"
#include "drivers/gl/readback.h"

namespace gnomon::gl {
namespace {

enum class Flaw : std::uint8_t {
  kNone,
  kDirection,  // EQUAL or NEVER erases the direction, so a reversal is not seen (turnip 2c683519).
  kAlways,     // Depth written under ALWAYS or NOTEQUAL leaves it in use (freedreno 1b4c12d3).
  kClear,      // So does a clear of depth that is partial or follows a draw (turnip 2f79e006).
  // In these two a block's depth is worked out before the pass, so it also culls earlier draws.
  kMasked,    // A draw under a colour mask counts as opaque (turnip c23eb993).
  kBlend,     // Depth written by a draw that is not opaque leaves it in use (turnip 720c842c).
  kBackFace,  // The back face stops it only with both a test and a depth-fail op (v3d 2413cb29).
  kOddSize,   // With an odd side, a pass that does not clear loads it wrongly (v3d f21e396f).
};

constexpr float kUncovered = std::numeric_limits<float>::quiet_NaN();

}  // namespace

int DirectionOfTest() {
  const GLint compare = Get(GL_DEPTH_FUNC);
  if (compare == GL_LESS || compare == GL_LEQUAL) return 1;
  return compare == GL_GREATER || compare == GL_GEQUAL ? -1 : 0;
}

bool IsBehind(float depth, float other, int direction) {
  return static_cast<float>(direction) * (depth - other) > 0x1p-15F;
}

bool IsOpaque() {
  std::array<GLint, 4> mask{};
  REAL(glGetIntegerv)(GL_COLOR_WRITEMASK, mask.data());
  return !On(GL_BLEND) && std::ranges::count(mask, 0) == 0;
}

Image<float> DepthsOf(const Call& draw, const Rect& bounds) {
  const GLint target = Get(GL_DRAW_FRAMEBUFFER_BINDING);
  GLuint framebuffer = 0;
  GLuint buffer = 0;
  REAL(glCreateFramebuffers)(1, &framebuffer);
  REAL(glCreateRenderbuffers)(1, &buffer);
  REAL(glNamedRenderbufferStorage)(buffer, GL_DEPTH24_STENCIL8, bounds.width, bounds.height);
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, framebuffer);
  REAL(glFramebufferRenderbuffer)(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                  buffer);
  Wipe{kBothAspects, DirectionOfTest() > 0 ? 1.0F : 0.0F, 0}.SendTo(bounds);
  REAL(glPushAttrib)(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  REAL(glDepthMask)(GL_TRUE);
  REAL(glEnable)(GL_STENCIL_TEST);
  REAL(glStencilMask)(0xff);
  FaceOps{.on_depth_fail = GL_INCR, .on_pass = GL_INCR}.SendTo(GL_FRONT_AND_BACK);
  draw();
  REAL(glPopAttrib)();
  const auto words = ReadBack<std::uint32_t>(bounds, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, target);
  REAL(glDeleteFramebuffers)(1, &framebuffer);
  REAL(glDeleteRenderbuffers)(1, &buffer);
  return Converted<float>(words, [](std::uint32_t word) {
    return (word & 0xff) == 0 ? kUncovered : static_cast<float>(word >> 8) / 0xffffff;
  });
}

float FarthestIn(const Image<float>& depths, const Rect& block) {
  float farthest = depths.at(block.x, block.y);
  const auto sign = static_cast<float>(DirectionOfTest());
  const bool covered = AllIn(depths, block, [&](float depth) {
    if (sign * depth > sign * farthest) farthest = depth;
    return !std::isnan(depth);
  });
  return covered ? farthest : kUncovered;
}

namespace {

// Takes the colour of earlier draws back, as if they had been culled.
class Hindsight {
 public:
  // Nothing that is there now can be culled.
  void Start(const Rect& bounds) {
    bounds_ = bounds;
    start_ = opaque_ = ReadColor();
    opaque_depth_ = depth_ = ReadDepth();
  }

  void AfterDraw(bool counts_as_opaque) {
    const Image<Rgba8> color = ReadColor();
    const Image<float> before = std::exchange(depth_, ReadDepth());
    if (!counts_as_opaque) return;
    for (std::size_t i = 0; i < color.pixels.size(); ++i) {
      if (depth_.pixels[i] == before.pixels[i]) continue;
      opaque_.pixels[i] = color.pixels[i];
      opaque_depth_.pixels[i] = depth_.pixels[i];
    }
  }

  void CullBehind(const std::vector<float>& limits, int direction) {
    Image<Rgba8> color = ReadColor();
    ForEachBlock(bounds_, [&](std::size_t index, const Rect& block) {
      for (int y = block.y; y < block.bottom(); ++y) {
        for (int x = block.x; x < block.right(); ++x) {
          if (IsBehind(opaque_depth_.at(x, y), limits[index], direction))
            CullPixel(x, y, color.at(x, y));
        }
      }
    });
    Internally([&] {
      for (const GLenum each : {GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_STENCIL_TEST})
        REAL(glDisable)(each);
      REAL(glColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
      REAL(glWindowPos2i)(0, 0);
      REAL(glDrawPixels)(color.width, color.height, GL_RGBA, GL_UNSIGNED_BYTE, color.pixels.data());
    });
  }

 private:
  // Where a later blend stays, the opaque draw's part in it is subtracted: exact only for a sum.
  void CullPixel(int x, int y, Rgba8& color) {
    const Rgba8 culled = std::exchange(opaque_.at(x, y), start_.at(x, y));
    for (std::size_t c = 0; c < color.size(); ++c) {
      color[c] =
          static_cast<std::uint8_t>(std::clamp(color[c] - culled[c] + start_.at(x, y)[c], 0, 255));
    }
  }

  Image<Rgba8> ReadColor() const { return ReadBack<Rgba8>(bounds_, GL_RGBA, GL_UNSIGNED_BYTE); }
  Image<float> ReadDepth() const { return ReadBack<float>(bounds_, GL_DEPTH_COMPONENT, GL_FLOAT); }

  Rect bounds_;
  Image<Rgba8> start_;
  Image<Rgba8> opaque_;  // This and the next are as the last opaque draw left each pixel.
  Image<float> opaque_depth_;
  Image<float> depth_;
};

class CoarseDepth final : public Watcher {
 public:
  explicit CoarseDepth(Flaw flaw) : flaw_(flaw) {}

  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) == 0) return;
    if (!has_drawn_ && wipe.IsWhole()) {
      Fill([&](const Rect&) { return wipe.depth; });
    } else if (flaw_ != Flaw::kClear) {
      limits_.clear();
    }
  }

  void AfterColorClear() override { looks_back_ = false; }

  void EndPass() override { *this = CoarseDepth(flaw_); }

  void Draw(const Call& draw) override {
    if (!std::exchange(has_drawn_, true) && limits_.empty() && flaw_ == Flaw::kOddSize)
      LoadOddSize();
    const Use use = limits_.empty() ? Use::kNone : UseByDraw();
    if (use == Use::kNone) {
      looks_back_ = false;
      draw();
      return;
    }
    const Image<float> depths = DepthsOf(draw, bounds_);
    const bool bins = (flaw_ == Flaw::kMasked || flaw_ == Flaw::kBlend) && Get(GL_RED_BITS) > 0;
    if (bins && !std::exchange(looks_back_, true)) hindsight_.Start(bounds_);
    if (use == Use::kTestAndWrite) {
      ForEachBlock(bounds_, [&](std::size_t index, const Rect& block) {
        const float farthest = FarthestIn(depths, block);
        if (IsBehind(limits_[index], farthest, direction_)) limits_[index] = farthest;
      });
      if (bins) hindsight_.CullBehind(limits_, direction_);
    }
    DrawUnculled(draw, depths);
    if (bins) hindsight_.AfterDraw(IsOpaque() || use == Use::kTestAndWrite);
  }

 private:
  enum class Use : std::uint8_t { kNone, kTest, kTestAndWrite };

  // The model needs the calls of the compatibility profile, and reads single samples.
  void Fill(const std::function<float(const Rect&)>& limit_of) {
    if (State().request.core || Get(GL_SAMPLES) > 1) return;
    bounds_ = AttachedBounds();
    limits_.clear();
    ForEachBlock(bounds_,
                 [&](std::size_t, const Rect& block) { limits_.push_back(limit_of(block)); });
  }

  // Each block gets the depth of the next.
  void LoadOddSize() {
    if (DepthBits() == 0 || Get(GL_SAMPLES) > 1 || !On(GL_DEPTH_TEST) || DirectionOfTest() == 0)
      return;
    const Rect bounds = AttachedBounds();
    if (bounds.width % 2 == 0 && bounds.height % 2 == 0) return;
    const auto stored = ReadBack<float>(bounds, GL_DEPTH_COMPONENT, GL_FLOAT);
    Fill([&](const Rect& block) { return FarthestIn(stored, block); });
    if (!limits_.empty()) std::ranges::rotate(limits_, limits_.begin() + 1);
    direction_ = DirectionOfTest();
  }

  // Whether stencil decides which fragments pass, or must hear of those that fail.
  bool StencilMatters() const {
    const auto reasons = [](GLenum face) {
      const FaceOps ops = FaceOps::Of(face);
      return (ops.compare == GL_ALWAYS ? 0 : 1) + (ops.on_depth_fail == GL_KEEP ? 0 : 1);
    };
    return On(GL_STENCIL_TEST) &&
           (reasons(GL_FRONT) > 0 || reasons(GL_BACK) > (flaw_ == Flaw::kBackFace ? 1 : 0));
  }

  Use GiveUpIf(bool for_the_pass) {
    if (for_the_pass) limits_.clear();
    return Use::kNone;
  }

  Use UseByDraw() {
    if (!On(GL_DEPTH_TEST)) return Use::kNone;
    if (StencilMatters()) return GiveUpIf(true);
    const bool writes = Get(GL_DEPTH_WRITEMASK) != 0;
    if (Get(GL_DEPTH_FUNC) == GL_EQUAL || Get(GL_DEPTH_FUNC) == GL_NEVER) {
      if (flaw_ == Flaw::kDirection) direction_ = 0;
      return Use::kNone;
    }
    if (DirectionOfTest() == 0) return GiveUpIf(writes && flaw_ != Flaw::kAlways);
    if (direction_ == -DirectionOfTest()) return GiveUpIf(writes);
    if (writes) direction_ = DirectionOfTest();
    if (On(GL_POLYGON_OFFSET_FILL) || LocationOf("depth_output") >= 0 || LocationOf("source") >= 0)
      return Use::kNone;
    if (!writes || LocationOf("alpha_reference") >= 0) return Use::kTest;
    // v3d's early Z culls only later draws, so to it every draw is opaque.
    if (IsOpaque() || flaw_ == Flaw::kBackFace || flaw_ == Flaw::kOddSize)
      return Use::kTestAndWrite;
    if (flaw_ != Flaw::kMasked) return Use::kTest;
    return On(GL_BLEND) ? GiveUpIf(true) : Use::kTestAndWrite;
  }

  void DrawUnculled(const Call& draw, const Image<float>& depths) const {
    std::vector<Rect> runs;
    bool culls = false;
    const int direction = DirectionOfTest();
    ForEachBlock(bounds_, [&](std::size_t index, const Rect& block) {
      if (AllIn(depths, block, [](float depth) { return std::isnan(depth); })) return;
      if (AllIn(depths, block, [&](float depth) {
            return std::isnan(depth) || IsBehind(depth, limits_[index], direction);
          })) {
        culls = true;
      } else if (!runs.empty() && runs.back().y == block.y && runs.back().right() == block.x) {
        runs.back().width += block.width;
      } else {
        runs.push_back(block);
      }
    });
    if (!culls) runs = {bounds_};
    for (const Rect& run : runs) WithScissor(run, draw);
  }

  Flaw flaw_;
  Rect bounds_;
  std::vector<float> limits_;  // Empty while it is not in use.
  int direction_ = 0;
  bool has_drawn_ = false;
  bool looks_back_ = false;
  Hindsight hindsight_;
};

}  // namespace

Bugs CoarseDepthBugs() {
  return {{"no_bug", Watching<CoarseDepth, Flaw::kNone>()},  // It shows that the model is sound.
          {"direction_forgotten", Watching<CoarseDepth, Flaw::kDirection>()},
          {"always_keeps_coarse", Watching<CoarseDepth, Flaw::kAlways>()},
          {"clear_keeps_coarse", Watching<CoarseDepth, Flaw::kClear>()},
          {"masked_draw_culls", Watching<CoarseDepth, Flaw::kMasked>()},
          {"blend_keeps_coarse", Watching<CoarseDepth, Flaw::kBlend>()},
          {"back_face_early", Watching<CoarseDepth, Flaw::kBackFace>()},
          {"odd_size_early", Watching<CoarseDepth, Flaw::kOddSize>()}};
}

}  // namespace gnomon::gl
