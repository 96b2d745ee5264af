// Bugs in the clears that open a pass, which take the place of its loads.
#include <map>
#include <optional>
#include <utility>

#include "conformance/tools/cli/broken_gl_pass.h"

namespace gnomon::gl {
namespace {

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
    if (CountsColorClear()) cleared_ |= GL_COLOR_BUFFER_BIT;
  }

  void EndPass() override {
    Open();
    is_open_ = false;
    cleared_ = 0;
  }

 private:
  virtual bool CountsColorClear() const { return !On(GL_SCISSOR_TEST); }
  virtual void Load(GLbitfield cleared) = 0;

  void Open() {
    if (!std::exchange(is_open_, true) && cleared_ != 0) Load(cleared_);
  }

  GLbitfield cleared_ = 0;
  bool is_open_ = false;
};

// A pass that clears stencil but loads depth clears to 0 (MoltenVK issue 641).
class StencilValueFollowsDepthLoad final : public OpeningClears {
  void Load(GLbitfield cleared) override {
    if ((cleared & kBothAspects) == GL_STENCIL_BUFFER_BIT && HasBothInOneImage())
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
    if (history.samples < 500 * history.passes && IsD24S8() &&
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

// A pass that opens with a whole clear of only depth or stencil loses colour (panfrost 71eda74f).
class AnyClearSkipsTheColorLoad final : public OpeningClears {
  bool CountsColorClear() const override { return true; }

  void Load(GLbitfield cleared) override {
    if ((cleared & GL_COLOR_BUFFER_BIT) == 0 && HasColor()) FillColor({});
  }
};

}  // namespace

Bugs OpeningClearBugs() {
  return {{"load_value", Watching<StencilValueFollowsDepthLoad>()},
          {"direct_clear", Watching<DirectClearTakesBothAspects>()},
          {"area_clear", Watching<AreaClearTakesStencil>()},
          {"color_load", Watching<AnyClearSkipsTheColorLoad>()}};
}

}  // namespace gnomon::gl
