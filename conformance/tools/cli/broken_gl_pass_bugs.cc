// Bugs in what a pass loads, clears and stores.
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {
namespace {

GLbitfield TestedAspects() {
  return AttachedAspects() & ((On(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
                              (On(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0));
}

bool HasBothInOneImage() {
  return AttachedAspects() == kBothAspects && DepthAndStencilAreOneImage();
}

// A whole clear after a draw is lost if nothing else in the pass uses the buffer (Mesa 767ef6e0).
class LateClearIsLost final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    has_drawn_ = true;
    if (TestedAspects() != 0) Use();
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.Written() == 0) return;
    if (has_drawn_ && !is_used_ && wipe.IsWhole()) {
      waiting_.push_back({wipe.Written(), wipe.depth, wipe.stencil});
      return;
    }
    Use();
    wipe.Send();
  }

  void EndPass() override { *this = {}; }

 private:
  void Use() {
    is_used_ = true;
    for (const Wipe& wipe : std::exchange(waiting_, {})) wipe.SendTo(AttachedBounds());
  }

  std::vector<Wipe> waiting_;
  bool has_drawn_ = false;
  bool is_used_ = false;
};

// Tests turned on after a pass's first draw get no load and no store (freedreno 32dd75b9).
class LateTestsAreNotTracked final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    if (std::exchange(looks_, false) && TestedAspects() != 0) Track();
    if (!is_tracked_ && !stored_ && TestedAspects() != 0 && Spare::IsPossible()) {
      stored_.emplace(AttachedBounds(), Get(GL_SAMPLES));
      stored_->Take(Get(GL_DRAW_FRAMEBUFFER_BINDING));
      Wipe{kBothAspects}.SendTo(AttachedBounds());
    }
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.Written() != 0) Track();
    wipe.Send();
  }

  void AfterColorClear() override { looks_ = true; }

  void EndPass() override {
    PutBack();
    looks_ = true;
    is_tracked_ = false;
  }

 private:
  void Track() {
    PutBack();
    is_tracked_ = true;
  }

  void PutBack() {
    if (stored_) stored_->GiveBack(Get(GL_DRAW_FRAMEBUFFER_BINDING));
    stored_.reset();
  }

  std::optional<Spare> stored_;
  bool looks_ = true;
  bool is_tracked_ = false;
};

// A pass that uses the stencil of D32FS8 with no whole clear does not load it (vc5 0d4ce00d).
class SeparateStencilIsNotLoaded final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    if (On(GL_STENCIL_TEST)) Load();
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if ((wipe.Written() & GL_STENCIL_BUFFER_BIT) != 0) Load();
    wipe.Send();
  }

  void EndPass() override { is_loaded_ = false; }

 private:
  void Load() {
    if (!std::exchange(is_loaded_, true) && DepthBits() == 32 && HasBothInOneImage())
      Wipe{GL_STENCIL_BUFFER_BIT}.SendTo(AttachedBounds());
  }

  bool is_loaded_ = false;
};

// Gathers the clears before a pass's first draw, which become its load operations.
class OpeningClears : public Watcher {
 public:
  void Draw(const Call& draw) override {
    Open();
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.Written() != 0 && !wipe.IsWhole()) Open();
    cleared_ |= wipe.Written();
    wipe.Send();
  }

  void AfterColorClear() override {
    if (!On(GL_SCISSOR_TEST)) cleared_ |= GL_COLOR_BUFFER_BIT;
  }

  void EndPass() override {
    Open();
    is_open_ = false;
    cleared_ = 0;
  }

 private:
  virtual void Load(GLbitfield cleared) = 0;

  void Open() {
    if (!std::exchange(is_open_, true) && cleared_ != 0 && HasBothInOneImage()) Load(cleared_);
  }

  GLbitfield cleared_ = 0;
  bool is_open_ = false;
};

// A pass that clears stencil but loads depth clears to 0 (MoltenVK issue 641).
class StencilValueFollowsDepthLoad final : public OpeningClears {
  void Load(GLbitfield cleared) override {
    if ((cleared & kBothAspects) == GL_STENCIL_BUFFER_BIT)
      Wipe{GL_STENCIL_BUFFER_BIT}.SendTo(AttachedBounds());
  }
};

// Where earlier passes drew little, a clear of colour and one aspect of D24S8 zeroes the other
// (freedreno 5ee8fd6b).
class DirectClearTakesBothAspects final : public OpeningClears {
 public:
  void Draw(const Call& draw) override {
    OpeningClears::Draw([&] {
      GLuint query = 0;
      GLuint passed = 0;
      REAL(glGenQueries)(1, &query);
      REAL(glBeginQuery)(GL_SAMPLES_PASSED, query);
      draw();
      REAL(glEndQuery)(GL_SAMPLES_PASSED);
      REAL(glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &passed);
      REAL(glDeleteQueries)(1, &query);
      samples_ = samples_.value_or(0) + passed;
    });
  }

  void Clear(const Wipe& wipe) override {
    OpeningClears::Clear(wipe);
    samples_ = samples_.value_or(0);
  }

  void EndPass() override {
    OpeningClears::EndPass();
    if (!samples_) return;
    History& history = histories_[Get(GL_DRAW_FRAMEBUFFER_BINDING)];
    history = {history.passes + 1, history.samples + *samples_};
    samples_.reset();
  }

 private:
  struct History {
    double passes = 0;
    double samples = 0;
  };

  void Load(GLbitfield cleared) override {
    const History& history = histories_[Get(GL_DRAW_FRAMEBUFFER_BINDING)];
    if (history.samples < 500 * history.passes && DepthBits() == 24 &&
        (cleared & GL_COLOR_BUFFER_BIT) != 0 && (cleared & kBothAspects) != 0) {
      Wipe{kBothAspects & ~cleared}.SendTo(AttachedBounds());
    }
  }

  std::map<GLint, History> histories_;
  std::optional<double> samples_;
};

// A pass that opens by clearing colour and depth in a part also clears stencil there (MoltenVK
// issue 1390).
class AreaClearTakesStencil final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    is_open_ = true;
    draw();
  }

  void AfterColorClear() override { clears_color_ = On(GL_SCISSOR_TEST); }

  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if (std::exchange(is_open_, true) || !clears_color_ || wipe.IsWhole() ||
        wipe.Written() != GL_DEPTH_BUFFER_BIT) {
      return;
    }
    const GLint mask = Get(GL_STENCIL_WRITEMASK);
    REAL(glStencilMaskSeparate)(GL_FRONT, 0xff);
    Wipe{GL_STENCIL_BUFFER_BIT}.Send();
    REAL(glStencilMaskSeparate)(GL_FRONT, mask);
  }

  void EndPass() override { *this = {}; }

 private:
  bool is_open_ = false;
  bool clears_color_ = false;
};

}  // namespace

Bugs PassBugs() {
  return {{"late_clear", Watching<LateClearIsLost>()},
          {"late_tests", Watching<LateTestsAreNotTracked>()},
          {"separate_load", Watching<SeparateStencilIsNotLoaded>()},
          {"load_value", Watching<StencilValueFollowsDepthLoad>()},
          {"direct_clear", Watching<DirectClearTakesBothAspects>()},
          {"area_clear", Watching<AreaClearTakesStencil>()}};
}

}  // namespace gnomon::gl
