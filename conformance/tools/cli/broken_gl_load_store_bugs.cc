// Bugs in which aspects a pass loads and stores.
#include <optional>
#include <span>
#include <utility>

#include "conformance/tools/cli/broken_gl_pass.h"

namespace gnomon::gl {
namespace {

bool DrawWritesDepth() { return On(GL_DEPTH_TEST) && Get(GL_DEPTH_WRITEMASK) != 0; }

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

}  // namespace

Bugs LoadStoreBugs() {
  Bugs bugs{{"late_tests", Watching<LateTestsAreNotTracked>()},
            {"separate_load", Watching<SeparateStencilIsNotLoaded>()},
            {"unloaded_store", Watching<DrawsStoreTheUnloadedAspect>()},
            {"read_only_load", Watching<ReadDepthIsNotLoaded>()},
            {"transient_depth", Watching<TransientDepthHasNoRoom>()}};
  bugs["transient_depth"]["glInvalidateFramebuffer"] = Hook(InvalidateTransientDepth);
  return bugs;
}

}  // namespace gnomon::gl
