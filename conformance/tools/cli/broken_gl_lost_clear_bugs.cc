// Bugs that lose a clear which the driver has put off.
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "conformance/tools/cli/broken_gl_pass.h"

namespace gnomon::gl {
namespace {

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

Bugs LostClearBugs() {
  Bugs bugs{{"late_clear", Watching<LateClearIsLost>()},
            {"load_over_clear", Watching<LoadOverwritesTheClear>()},
            {"flushed_clear", Watching<FlushDropsQueuedClears>()}};
  bugs["flushed_clear"]["glFinish"] = Hook(FinishPastQueuedClears);
  return bugs;
}

}  // namespace gnomon::gl
