// Bugs by which a coarse depth buffer believes in an occluder that is not there.
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "conformance/tools/cli/broken_gl_coarse_depth.h"
#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {
namespace {

// Leaves out the blocks where the draw is wholly behind limit_of(index, block).
void DrawBefore(const std::function<float(std::size_t, const Rect&)>& limit_of, const Call& draw) {
  const Rect bounds = AttachedBounds();
  const Image<float> depths = DepthsOf(draw, bounds);
  const int direction = DirectionOfTest();
  std::vector<Rect> kept;
  bool culls = false;
  ForEachBlock(bounds, [&](std::size_t index, const Rect& block) {
    const float limit = limit_of(index, block);
    const bool hidden = !AllIn(depths, block, [](float each) { return std::isnan(each); }) &&
                        AllIn(depths, block, [&](float each) {
                          return std::isnan(each) || IsBehind(each, limit, direction);
                        });
    culls |= hidden;
    if (!hidden) kept.push_back(block);
  });
  if (!culls) {
    draw();
    return;
  }
  for (const Rect& block : kept) WithScissor(block, draw);
}

// The model needs the calls of the compatibility profile.
bool MayBeCulled() {
  return !State().request.core && On(GL_DEPTH_TEST) && DirectionOfTest() != 0 &&
         !On(GL_STENCIL_TEST) && !On(GL_POLYGON_OFFSET_FILL) && LocationOf("depth_output") < 0 &&
         LocationOf("source") < 0;
}

// From a whole clear that opens a pass, draws that lose fragments count as occluders.
class FalseOccluders : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) == 0) return;
    limits_.clear();
    if (has_drawn_ || !wipe.IsWhole()) return;
    ForEachBlock(AttachedBounds(),
                 [&](std::size_t, const Rect&) { limits_.push_back(wipe.depth); });
  }

  void Draw(const Call& draw) override {
    has_drawn_ = true;
    const bool writes = On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0;
    if (writes && direction_ == 0) direction_ = DirectionOfTest();
    const bool is_usable = MayBeCulled() && DirectionOfTest() == direction_;
    if (writes && !is_usable) limits_.clear();
    if (limits_.empty() || !is_usable || !is_misled_) {
      draw();
    } else {
      DrawBefore([&](std::size_t index, const Rect&) { return limits_[index]; }, draw);
    }
    if (!limits_.empty() && writes && IsOpaque()) Mislead(draw);
  }

  void EndPass() override {
    limits_.clear();
    direction_ = 0;
    has_drawn_ = is_misled_ = false;
  }

 protected:
  void Occlude(const Call& draw) {
    is_misled_ = true;
    const Image<float> depths = DepthsOf(draw, AttachedBounds());
    ForEachBlock(AttachedBounds(), [&](std::size_t index, const Rect& block) {
      const float farthest = FarthestIn(depths, block);
      if (IsBehind(limits_[index], farthest, direction_)) limits_[index] = farthest;
    });
  }

 private:
  virtual void Mislead(const Call& draw) = 0;

  std::vector<float> limits_;  // Empty while it is not in use.
  int direction_ = 0;
  bool has_drawn_ = false;
  bool is_misled_ = false;
};

// A draw with alpha to coverage hides what is behind the samples it drops (turnip c45fded2).
class CoverageOccludes final : public FalseOccluders {
  void Mislead(const Call& draw) override {
    if (On(GL_SAMPLE_ALPHA_TO_COVERAGE) && Get(GL_SAMPLES) > 1 && LocationOf("alpha_reference") < 0)
      Without(GL_SAMPLE_ALPHA_TO_COVERAGE, [&] { Occlude(draw); });
  }
};

// A draw with an alpha test hides what is behind the fragments it drops (freedreno a3947f9d).
class AlphaTestOccludes final : public FalseOccluders {
  void Mislead(const Call& draw) override {
    const GLint location = LocationOf("alpha_reference");
    if (location < 0 || DepthBits() == 32) return;
    GLfloat reference = 0;
    REAL(glGetUniformfv)(Get(GL_CURRENT_PROGRAM), location, &reference);
    // One of these lets every fragment pass an inequality.
    for (const GLfloat each : {-1.0F, 2.0F}) {
      REAL(glUniform1f)(location, each);
      Occlude(draw);
    }
    REAL(glUniform1f)(location, reference);
  }
};

// After an image copy into a depth buffer, its older depths still cull (i965 5097fcbf).
class CopyKeepsCoarseDepth final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) == 0) return;
    buffers_.erase(Attached());
    is_touched_ = true;
  }

  void Draw(const Call& draw) override {
    is_touched_ |= On(GL_DEPTH_TEST);
    const auto found = buffers_.find(Attached());
    if (found == buffers_.end() || !found->second.is_stale) {
      draw();
    } else if (MayBeCulled()) {
      DrawBefore(
          [&](std::size_t, const Rect& block) { return FarthestIn(found->second.depths, block); },
          draw);
    } else {
      draw();
      if (On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0) buffers_.erase(found);
    }
  }

  void EndPass() override {
    if (!std::exchange(is_touched_, false) || Attached()[1] == 0 || Get(GL_SAMPLES) > 1) return;
    Coarse& coarse = buffers_[Attached()];
    if (coarse.is_stale) return;
    const GLint pack_buffer = Get(GL_PIXEL_PACK_BUFFER_BINDING);
    REAL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    coarse.depths = ReadBack<float>(AttachedBounds(), GL_DEPTH_COMPONENT, GL_FLOAT);
    REAL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, pack_buffer);
  }

  // A blit is drawn, which keeps the coarse depth right.
  void Overwrite() override { buffers_.erase(Attached()); }

  void NoteCopy(GLint type, GLint name, GLint level, GLint first_layer, GLint layers) {
    EndPass();
    for (GLint layer = first_layer; layer < first_layer + layers; ++layer) {
      const auto found = buffers_.find({type, name, level, layer});
      if (found != buffers_.end()) found->second.is_stale = true;
    }
  }

 private:
  using Key = std::array<GLint, 4>;
  struct Coarse {
    Image<float> depths;
    bool is_stale = false;
  };

  static Key Attached() {
    const auto of = [](GLenum name) { return OfAttachment(GL_DEPTH_ATTACHMENT, name); };
    const GLint type = of(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    const GLint name = of(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type != GL_TEXTURE) return {type, name, 0, 0};
    return {type, name, of(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
            of(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)};
  }

  std::map<Key, Coarse> buffers_;
  bool is_touched_ = false;
};

void CopyPastCoarseDepth(GLuint from, GLenum from_target, GLint from_level, GLint from_x,
                         GLint from_y, GLint from_z, GLuint to, GLenum target, GLint level, GLint x,
                         GLint y, GLint z, GLsizei width, GLsizei height, GLsizei layers) {
  if (auto* bug = dynamic_cast<CopyKeepsCoarseDepth*>(State().memory.watcher.get())) {
    bug->NoteCopy(target == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE, static_cast<GLint>(to),
                  level, z, layers);
  }
  REAL(glCopyImageSubData)(from, from_target, from_level, from_x, from_y, from_z, to, target, level,
                           x, y, z, width, height, layers);
}

// A pass that loads D16 of several samples gives each block another's depth (v3d 9b1008f3).
class SampledD16LoadsWrongly final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) == 0) return;
    is_open_ = true;
    limits_.clear();
  }

  void Draw(const Call& draw) override {
    if (On(GL_DEPTH_TEST) && !std::exchange(is_open_, true) && MayBeCulled()) Load();
    if (On(GL_DEPTH_TEST) && (!MayBeCulled() || DirectionOfTest() != direction_)) limits_.clear();
    if (limits_.empty() || !On(GL_DEPTH_TEST)) {
      draw();
      return;
    }
    DrawBefore(
        [&](std::size_t index, const Rect&) { return limits_[(index + 1) % limits_.size()]; },
        draw);
  }

  void EndPass() override { *this = {}; }

 private:
  void Load() {
    if (DepthBits() != 16 || Get(GL_SAMPLES) <= 1 || !Spare::IsPossible()) return;
    const Rect bounds = AttachedBounds();
    const GLint target = Get(GL_DRAW_FRAMEBUFFER_BINDING);
    const Spare resolved(bounds, 0);
    resolved.Take(target);
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, resolved.framebuffer());
    const auto depths = ReadBack<float>(bounds, GL_DEPTH_COMPONENT, GL_FLOAT);
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, target);
    direction_ = DirectionOfTest();
    ForEachBlock(bounds, [&](std::size_t, const Rect& block) {
      limits_.push_back(FarthestIn(depths, block));
    });
  }

  std::vector<float> limits_;  // Empty while it is not in use.
  int direction_ = 0;
  bool is_open_ = false;
};

}  // namespace

Bugs CullingBugs() {
  Bugs bugs{{"coverage_occludes", Watching<CoverageOccludes>()},
            {"alpha_occludes", Watching<AlphaTestOccludes>()},
            {"copy_keeps_coarse", Watching<CopyKeepsCoarseDepth>()},
            {"sampled_d16_early", Watching<SampledD16LoadsWrongly>()}};
  bugs["copy_keeps_coarse"]["glCopyImageSubData"] = Hook(CopyPastCoarseDepth);
  return bugs;
}

}  // namespace gnomon::gl
