// Bugs in what a pass loads, clears and stores.
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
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

bool IsD24S8() { return DepthBits() == 24 && HasBothInOneImage(); }
bool DrawWritesDepth() { return On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0; }

bool HasColor() {
  return DrawsToWindow() ||
         OfAttachment(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

void CopyInPlace(GLuint from, GLuint to, const Rect& rect, GLbitfield planes) {
  Without(GL_SCISSOR_TEST, [&] {
    REAL(glBlitNamedFramebuffer)(from, to, rect.x, rect.y, rect.right(), rect.bottom(), rect.x,
                                 rect.y, rect.right(), rect.bottom(), planes, GL_NEAREST);
  });
}

// Under no mask and no scissor.
void FillColor(const std::array<GLfloat, 4>& color) {
  std::array<GLboolean, 4> mask{};
  REAL(glGetBooleanv)(GL_COLOR_WRITEMASK, mask.data());
  REAL(glColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  Without(GL_SCISSOR_TEST, [&] { REAL(glClearBufferfv)(GL_COLOR, 0, color.data()); });
  REAL(glColorMask)(mask[0], mask[1], mask[2], mask[3]);
}

// A whole clear of one aspect of D24S8 is lost if a draw then tests the other (v3d afcc714c).
class LoadOverwritesTheClear final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    if (wipe.IsWhole() && IsD24S8()) {
      if (has_drawn_) EndPass();
      if (cleared_ == 0 && wipe.Written() != kBothAspects) {
        before_.emplace(AttachedBounds(), Get(GL_SAMPLES));
        before_->Take(Get(GL_DRAW_FRAMEBUFFER_BINDING));
      }
      cleared_ |= wipe.Written();
      if (cleared_ == kBothAspects) before_.reset();
      wipe.Send();
      if (before_ && Get(GL_SAMPLES) <= 1) value_ = Words({0, 0, 1, 1}).pixels[0];
    } else if (wipe.Written() != 0) {
      Use(wipe.Written());
      wipe.Send();
    }
  }

  void Draw(const Call& draw) override {
    Use(TestedAspects());
    draw();
  }

  void EndPass() override {
    before_.reset();
    cleared_ = 0;
    has_drawn_ = false;
  }

 private:
  static Image<std::uint32_t> Words(const Rect& rect) {
    return ReadBack<std::uint32_t>(rect, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
  }

  void Use(GLbitfield aspects) {
    if (before_ && (aspects & ~cleared_) != 0) {
      Undo();
      before_.reset();
    }
    has_drawn_ = true;
  }

  // The blocks that earlier draws have changed are left as they are.
  void Undo() const {
    const Rect bounds = AttachedBounds();
    const auto undo = [&](const Rect& rect) {
      CopyInPlace(before_->framebuffer(), Get(GL_DRAW_FRAMEBUFFER_BINDING), rect, cleared_);
    };
    if (!has_drawn_) undo(bounds);
    if (!has_drawn_ || Get(GL_SAMPLES) > 1) return;
    const Image<std::uint32_t> words = Words(bounds);
    const std::uint32_t bits = cleared_ == GL_STENCIL_BUFFER_BIT ? 0xffU : ~0xffU;
    ForEachBlock(bounds, [&](std::size_t, const Rect& block) {
      if (AllIn(words, block, [&](std::uint32_t word) { return ((word ^ value_) & bits) == 0; }))
        undo(block);
    });
  }

  std::optional<Spare> before_;
  GLbitfield cleared_ = 0;
  std::uint32_t value_ = 0;
  bool has_drawn_ = false;
};

// Draws that write one aspect of D24S8 store the other, unused and unloaded (freedreno 29093bc4).
class DrawsStoreTheUnloadedAspect final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    loaded_ |= TestedAspects();
    stores_ |= DrawWritesDepth() || On(GL_STENCIL_TEST);
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.Written() != 0) loaded_ = kBothAspects;
    wipe.Send();
  }

  void EndPass() override {
    if (stores_ && loaded_ != kBothAspects && IsD24S8())
      Wipe{kBothAspects & ~loaded_}.SendTo(AttachedBounds());
    *this = {};
  }

 private:
  GLbitfield loaded_ = 0;
  bool stores_ = false;
};

// A pass that tests depth, but writes none and has no stencil test, sees 0 (panfrost e15fd6c3).
class ReadDepthIsNotLoaded final : public Watcher {
 public:
  ReadDepthIsNotLoaded() = default;
  ReadDepthIsNotLoaded(const ReadDepthIsNotLoaded&) = delete;
  ReadDepthIsNotLoaded& operator=(const ReadDepthIsNotLoaded&) = delete;
  ~ReadDepthIsNotLoaded() override { Drop(); }

  // Only the end of the pass tells which is right, so it is drawn both ways.
  void Draw(const Call& draw) override {
    has_drawn_ = true;
    is_loaded_ |= DrawWritesDepth() || (TestedAspects() & GL_STENCIL_BUFFER_BIT) != 0;
    if (is_loaded_) Drop();
    if (!is_loaded_ && !unloaded_ && TestedAspects() != 0 && HasColor() && Spare::IsPossible())
      Fork();
    if (unloaded_) InUnloaded(draw);
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (has_drawn_ && wipe.IsWhole()) EndPass();
    is_loaded_ |= (wipe.Written() & (wipe.IsWhole() ? GL_DEPTH_BUFFER_BIT : kBothAspects)) != 0;
    if (is_loaded_) Drop();
    wipe.Send();
  }

  void AfterColorClear() override { Drop(); }

  void EndPass() override {
    if (unloaded_) {
      CopyInPlace(unloaded_->framebuffer(), Get(GL_DRAW_FRAMEBUFFER_BINDING), AttachedBounds(),
                  GL_COLOR_BUFFER_BIT);
    }
    Drop();
    is_loaded_ = has_drawn_ = false;
  }

 private:
  void Fork() {
    const Rect bounds = AttachedBounds();
    unloaded_.emplace(bounds, Get(GL_SAMPLES));
    REAL(glCreateRenderbuffers)(1, &color_);
    REAL(glNamedRenderbufferStorageMultisample)(color_, Get(GL_SAMPLES), GL_RGBA8, bounds.width,
                                                bounds.height);
    REAL(glNamedFramebufferRenderbuffer)(unloaded_->framebuffer(), GL_COLOR_ATTACHMENT0,
                                         GL_RENDERBUFFER, color_);
    CopyInPlace(Get(GL_DRAW_FRAMEBUFFER_BINDING), unloaded_->framebuffer(), bounds,
                GL_COLOR_BUFFER_BIT);
    InUnloaded([&] { Wipe{kBothAspects}.SendTo(bounds); });
  }

  void InUnloaded(const Call& call) const {
    const GLint target = Get(GL_DRAW_FRAMEBUFFER_BINDING);
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, unloaded_->framebuffer());
    call();
    REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, target);
  }

  void Drop() {
    if (unloaded_) REAL(glDeleteRenderbuffers)(1, &color_);
    unloaded_.reset();
  }

  std::optional<Spare> unloaded_;
  GLuint color_ = 0;
  bool is_loaded_ = false;
  bool has_drawn_ = false;
};

// A pass that opens with a whole clear of only depth or stencil loses colour (panfrost 71eda74f).
class AnyClearSkipsTheColorLoad final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    Open();
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.Written() != 0 && !wipe.IsWhole()) Open();
    clears_ |= wipe.IsWhole();
    wipe.Send();
  }

  void AfterColorClear() override { clears_color_ = true; }

  void EndPass() override {
    Open();
    *this = {};
  }

 private:
  void Open() {
    if (!std::exchange(is_open_, true) && clears_ && !clears_color_ && HasColor()) FillColor({});
  }

  bool clears_ = false;
  bool clears_color_ = false;
  bool is_open_ = false;
};

// Depth that a pass clears, tests and then invalidates shares tile memory with the colour
// (freedreno c93d7743).
class TransientDepthHasNoRoom final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    loads_ |= (TestedAspects() & ~cleared_) != 0;
    tests_ |= TestedAspects() != 0;
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (wipe.IsWhole()) {
      cleared_ |= wipe.Written();
      if ((wipe.Written() & GL_DEPTH_BUFFER_BIT) != 0) depth_ = wipe.depth;
    }
    loads_ |= (wipe.Written() & ~cleared_) != 0;
    wipe.Send();
  }

  void EndPass() override { *this = {}; }

  void Invalidate(std::span<const GLenum> points) {
    GLbitfield planes = 0;
    for (const GLenum point : points) {
      if (point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH) planes |= GL_DEPTH_BUFFER_BIT;
      if (point == GL_STENCIL_ATTACHMENT || point == GL_STENCIL) planes |= GL_STENCIL_BUFFER_BIT;
    }
    if (tests_ && !loads_ && (AttachedAspects() & ~planes) == 0 && HasColor())
      FillColor({0, depth_, depth_, depth_});
    EndPass();
  }

 private:
  GLbitfield cleared_ = 0;
  GLfloat depth_ = 0;
  bool loads_ = false;
  bool tests_ = false;
};

void InvalidateTransientDepth(GLenum target, GLsizei count, const GLenum* points) {
  if (auto* bug = dynamic_cast<TransientDepthHasNoRoom*>(State().memory.watcher.get()))
    bug->Invalidate({points, static_cast<std::size_t>(count)});
  REAL(glInvalidateFramebuffer)(target, count, points);
}

// A flush drops queued scissored clears if the last pass, on this framebuffer, only loaded (zink
// 50b671c1).
class FlushDropsQueuedClears final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    before_.reset();
    if (!std::exchange(is_open_, true)) NotePass();
    draw();
  }

  void Clear(const Wipe& wipe) override {
    if (!is_open_ && wipe.Written() != 0) {
      is_queued_ = true;
      load_clears_ |= wipe.IsWhole();
      if (!before_ && !load_clears_ && On(GL_SCISSOR_TEST) && Spare::IsPossible() &&
          loaded_ == Get(GL_DRAW_FRAMEBUFFER_BINDING) &&
          (wipe.Written() == GL_DEPTH_BUFFER_BIT || (Get(GL_STENCIL_WRITEMASK) & 0xff) == 0xff)) {
        before_.emplace(AttachedBounds(), Get(GL_SAMPLES));
        before_->Take(*loaded_);
      }
    }
    wipe.Send();
  }

  void AfterColorClear() override {
    if (!is_open_ && !On(GL_SCISSOR_TEST)) is_queued_ = load_clears_ = true;
  }

  void EndPass() override {
    if (!is_open_ && is_queued_) NotePass();
    before_.reset();
    is_open_ = is_queued_ = load_clears_ = false;
  }

  void Overwrite() override { loaded_.reset(); }

  void Flush() {
    if (before_ && !load_clears_) before_->GiveBack(Get(GL_DRAW_FRAMEBUFFER_BINDING));
    EndPass();
  }

 private:
  void NotePass() {
    loaded_ = Get(GL_DRAW_FRAMEBUFFER_BINDING);
    if (load_clears_) loaded_.reset();
  }

  std::optional<Spare> before_;
  std::optional<GLint> loaded_;  // The last pass's framebuffer, if it cleared nothing on loading.
  bool is_open_ = false;
  bool is_queued_ = false;
  bool load_clears_ = false;
};

void FinishPastQueuedClears() {
  if (auto* bug = dynamic_cast<FlushDropsQueuedClears*>(State().memory.watcher.get())) bug->Flush();
  REAL(glFinish)();
}

}  // namespace

Bugs PassBugs() {
  Bugs bugs{{"late_clear", Watching<LateClearIsLost>()},
            {"late_tests", Watching<LateTestsAreNotTracked>()},
            {"separate_load", Watching<SeparateStencilIsNotLoaded>()},
            {"load_value", Watching<StencilValueFollowsDepthLoad>()},
            {"direct_clear", Watching<DirectClearTakesBothAspects>()},
            {"area_clear", Watching<AreaClearTakesStencil>()},
            {"load_over_clear", Watching<LoadOverwritesTheClear>()},
            {"unloaded_store", Watching<DrawsStoreTheUnloadedAspect>()},
            {"read_only_load", Watching<ReadDepthIsNotLoaded>()},
            {"color_load", Watching<AnyClearSkipsTheColorLoad>()},
            {"transient_depth", Watching<TransientDepthHasNoRoom>()},
            {"flushed_clear", Watching<FlushDropsQueuedClears>()}};
  bugs["transient_depth"]["glInvalidateFramebuffer"] = Hook(InvalidateTransientDepth);
  bugs["flushed_clear"]["glFinish"] = Hook(FinishPastQueuedClears);
  return bugs;
}

}  // namespace gnomon::gl
