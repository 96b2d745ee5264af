// Bugs of fast clears, whose value is kept beside a depth texture that a shader also fetches.
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {
namespace {

// A texture's name and level. The name is 0 if there is none.
using TextureLevel = std::array<GLint, 2>;

TextureLevel AttachedDepthLevel() {
  if (OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_TEXTURE)
    return {};
  return {OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME),
          OfAttachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)};
}

TextureLevel FetchedDepthLevel() {
  TextureLevel fetched{};
  WithFetchedTexture([&] {
    if (OfTexture(GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_DEPTH_COMPONENT)
      fetched = {Get(GL_TEXTURE_BINDING_2D), OfTexture(GL_TEXTURE_BASE_LEVEL)};
  });
  return fetched;
}

bool ClearsDepthFast(const Wipe& wipe) {
  return wipe.IsWhole() && (wipe.Written() & GL_DEPTH_BUFFER_BIT) != 0 &&
         AttachedDepthLevel()[0] != 0;
}

struct ClearedLevel {
  GLint framebuffer = 0;  // One that it is attached to.
  float depth = 0;
};

// For this draw, the blocks that are still cleared hold `seen`.
void DrawSeeing(const ClearedLevel& level, float seen, const Call& draw) {
  const GLint target = Get(GL_DRAW_FRAMEBUFFER_BINDING);
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, level.framebuffer);
  std::optional<Spare> spare;
  if (seen != level.depth && Spare::IsPossible()) {
    const Rect bounds = AttachedBounds();
    spare.emplace(bounds, 0);
    spare->Take(level.framebuffer);
    const auto depths = ReadBack<float>(bounds, GL_DEPTH_COMPONENT, GL_FLOAT);
    ForEachBlock(bounds, [&](std::size_t, const Rect& block) {
      if (AllIn(depths, block, [&](float each) { return std::abs(each - level.depth) < 0x1p-16F; }))
        Wipe{GL_DEPTH_BUFFER_BIT, seen}.SendTo(block);
    });
  }
  REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, target);
  draw();
  if (spare) spare->GiveBack(level.framebuffer);
}

// After two whole clears with no write between, a fetch sees the first value (iris 9d07d598).
class SecondClearIsSkipped final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    const auto found = levels_.find(FetchedDepthLevel());
    if (found == levels_.end()) {
      draw();
    } else {
      DrawSeeing(found->second.cleared, found->second.seen, draw);
    }
    if (On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0) NoteWrite();
  }

  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if (!ClearsDepthFast(wipe)) {
      if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) != 0) NoteWrite();
      return;
    }
    Level& level = levels_[AttachedDepthLevel()];
    level.cleared = {Get(GL_DRAW_FRAMEBUFFER_BINDING), wipe.depth};
    if (!std::exchange(level.is_clear, true)) level.seen = wipe.depth;
  }

  void Overwrite() override { levels_.clear(); }

 private:
  struct Level {
    ClearedLevel cleared;
    float seen = 0;
    bool is_clear = false;
  };

  void NoteWrite() {
    const auto found = levels_.find(AttachedDepthLevel());
    if (found != levels_.end()) found->second.is_clear = false;
  }

  std::map<TextureLevel, Level> levels_;
};

// A fetch sees the older clear value until the program, texture or framebuffer changes (iris
// bdd09066).
class BindingKeepsTheClearValue final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    const TextureLevel fetched = FetchedDepthLevel();
    const std::array bound{Get(GL_DRAW_FRAMEBUFFER_BINDING), Get(GL_CURRENT_PROGRAM), fetched[0],
                           fetched[1]};
    const bool is_new = std::exchange(bound_, bound) != bound;
    const auto found = levels_.find(fetched);
    if (found == levels_.end()) {
      bound_ = {};
      draw();
      return;
    }
    if (is_new) seen_ = found->second.depth;
    DrawSeeing(found->second, seen_, draw);
  }

  void Clear(const Wipe& wipe) override {
    wipe.Send();
    const GLint framebuffer = Get(GL_DRAW_FRAMEBUFFER_BINDING);
    if (framebuffer != bound_[0] || !wipe.IsWhole()) bound_ = {};
    if (ClearsDepthFast(wipe)) levels_[AttachedDepthLevel()] = {framebuffer, wipe.depth};
  }

  void Overwrite() override { bound_ = {}; }

 private:
  std::map<TextureLevel, ClearedLevel> levels_;
  std::array<GLint, 4> bound_{};
  float seen_ = 0;
};

// The first whole clear after a fetch, if to depth 0 or 1 and stencil 0, repeats the older values
// (radeonsi 79ab787a).
class PromotingClearKeepsItsValues final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    WithFetchedTexture([&] {
      if (OfTexture(GL_TEXTURE_IMMUTABLE_LEVELS) <= 1)
        textures_[Get(GL_TEXTURE_BINDING_2D)].was_fetched = true;
    });
    draw();
  }

  void Clear(const Wipe& wipe) override {
    Wipe done = wipe;
    if (wipe.IsWhole() && AttachedDepthLevel()[0] != 0) {
      Kept& kept = textures_[AttachedDepthLevel()[0]];
      if (kept.was_fetched && !std::exchange(kept.is_promoted, true) && IsFast(wipe))
        done = {wipe.planes, kept.depth, kept.stencil};
      if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) != 0) kept.depth = done.depth;
      if ((wipe.Written() & GL_STENCIL_BUFFER_BIT) != 0) kept.stencil = done.stencil;
    }
    done.Send();
  }

 private:
  struct Kept {
    float depth = 1;
    GLint stencil = 0;
    bool was_fetched = false;
    bool is_promoted = false;
  };

  static bool IsFast(const Wipe& wipe) {
    return wipe.Written() == AttachedAspects() && (wipe.depth == 0 || wipe.depth == 1) &&
           (StencilBits() == 0 || wipe.stencil == 0);
  }

  std::map<GLint, Kept> textures_;
};

}  // namespace

Bugs FastClearBugs() {
  return {{"second_clear", Watching<SecondClearIsSkipped>()},
          {"bound_value", Watching<BindingKeepsTheClearValue>()},
          {"promoting_clear", Watching<PromotingClearKeepsItsValues>()}};
}

}  // namespace gnomon::gl
