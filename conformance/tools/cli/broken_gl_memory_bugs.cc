// Bugs in what a driver remembers of clears, of the aspects in use, and of the state that it sent.
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "conformance/tools/cli/broken_gl_watcher.h"

namespace gnomon::gl {
namespace {

// A whole texture or renderbuffer, or the window.
using Resource = std::array<GLint, 2>;
// One of its levels and layers.
using Subresource = std::array<GLint, 4>;

Resource AttachedStencil() {
  return {OfAttachment(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE),
          OfAttachment(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)};
}

Subresource AttachedStencilLayer() {
  const auto [type, name] = AttachedStencil();
  if (type != GL_TEXTURE) return {type, name, 0, 0};
  return {type, name, OfAttachment(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
          OfAttachment(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)};
}

bool AspectsShareWords() {
  return DepthBits() == 24 && StencilBits() == 8 && DepthAndStencilAreOneImage();
}

bool DrawWritesStencil() {
  const auto writes = [](GLenum face, GLenum mask) {
    const FaceOps ops = FaceOps::Of(face);
    return (Get(mask) & 0xff) != 0 && ops != FaceOps{.compare = ops.compare};
  };
  return On(GL_STENCIL_TEST) &&
         (writes(GL_FRONT, GL_STENCIL_WRITEMASK) || writes(GL_BACK, GL_STENCIL_BACK_WRITEMASK));
}

// Stencil that is known to be constant is cleared in place of a load, but one value serves all the
// levels and layers (panfrost dae6b6a2).
class ConstantStencil final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    Load();
    if (DrawWritesStencil()) constants_.erase(AttachedStencil());
    draw();
  }

  void Clear(const Wipe& wipe) override {
    Load();
    wipe.Send();
    if ((wipe.Written() & GL_STENCIL_BUFFER_BIT) == 0) return;
    constants_.erase(AttachedStencil());
    if (wipe.IsWhole()) constants_[AttachedStencil()] = wipe.stencil;
  }

  void EndPass() override { is_loaded_ = false; }
  void Overwrite() override { constants_.clear(); }

 private:
  void Load() {
    if (std::exchange(is_loaded_, true) || StencilBits() == 0) return;
    const auto found = constants_.find(AttachedStencil());
    if (found != constants_.end())
      Wipe{GL_STENCIL_BUFFER_BIT, 0, found->second}.SendTo(AttachedBounds());
  }

  std::map<Resource, GLint> constants_;
  bool is_loaded_ = false;
};

// A pass that clears all of one aspect of D24S8, and has no use for the other, stores whole words
// that it never loaded (freedreno 10992256).
class IdleAspectIsNotLoaded final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    if (On(GL_DEPTH_TEST)) used_ |= GL_DEPTH_BUFFER_BIT;
    if (On(GL_STENCIL_TEST)) used_ |= GL_STENCIL_BUFFER_BIT;
    draw();
  }

  void Clear(const Wipe& wipe) override {
    has_fast_clear_ |= wipe.IsWhole();
    used_ |= wipe.Written();
    wipe.Send();
  }

  void EndPass() override {
    if (has_fast_clear_ && AspectsShareWords())
      Wipe{kBothAspects & ~used_}.SendTo(AttachedBounds());
    *this = {};
  }

 private:
  GLbitfield used_ = 0;
  bool has_fast_clear_ = false;
};

// The whole clear of one aspect of D24S8 overwrites the stored command that clears both, and is run
// in its place from then on (etnaviv f69794b5).
class StoredClearIsOverwritten final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    Wipe done = wipe;
    if (wipe.IsWhole() && AspectsShareWords()) {
      Wipe& stored = stored_[AttachedStencilLayer()];
      if (wipe.Written() != kBothAspects) stored = {wipe.Written(), wipe.depth, wipe.stencil};
      if (stored.planes != 0) done = stored;
    }
    done.Send();
  }

 private:
  std::map<Subresource, Wipe> stored_;
};

// A whole clear of one aspect of D24S8 gives its unused value for the other to the blocks that are
// still marked as cleared (etnaviv 7806e058).
class ClearedBlocksTakeTheNewValue final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    if (!wipe.IsWhole() || !AspectsShareWords() || Get(GL_SAMPLES) > 1) {
      wipe.Send();
      return;
    }
    const Rect bounds = AttachedBounds();
    const auto read = [](const Rect& rect) {
      return ReadBack<std::uint32_t>(rect, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
    };
    std::optional<std::uint32_t>& cleared = cleared_[AttachedStencilLayer()];
    if (wipe.Written() == kBothAspects) {
      wipe.Send();
      cleared = read({0, 0, 1, 1}).pixels[0];
      return;
    }
    const Image<std::uint32_t> words = read(bounds);
    wipe.Send();
    ForEachBlock(bounds, [&](std::size_t, const Rect& block) {
      if (AllIn(words, block, [&](std::uint32_t word) { return word == cleared; }))
        Wipe{kBothAspects, wipe.depth, wipe.stencil}.SendTo(block);
    });
    cleared.reset();
  }

 private:
  std::map<Subresource, std::optional<std::uint32_t>> cleared_;
};

// Scissored clears are queued until a pass's first draw. One of a single aspect also clears the
// other to 0 if that has one in the queue before it (zink 1294aec6).
class QueuedClearsShareTheirAspects final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    has_drawn_ = true;
    draw();
  }

  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if (has_drawn_ || wipe.IsWhole()) queued_ &= ~wipe.Written();
    if (has_drawn_ || wipe.IsWhole() || !On(GL_SCISSOR_TEST) || wipe.Written() == 0) return;
    Wipe{queued_ & ~wipe.Written()}.Send();
    queued_ |= wipe.Written();
  }

  void EndPass() override { *this = {}; }

 private:
  GLbitfield queued_ = 0;
  bool has_drawn_ = false;
};

// After the test was on, off and on again in a pass, a face at its defaults is not sent, and runs
// its older operations (Dawn aef00ee3).
class IdleFaceIsNotSent final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    const std::array asked{FaceOps::Of(GL_FRONT), FaceOps::Of(GL_BACK)};
    const bool is_on = On(GL_STENCIL_TEST) && asked != std::array<FaceOps, 2>{};
    for (std::size_t face = 0; face < asked.size(); ++face) {
      seems_idle_[face] = !is_on || (seems_idle_[face] && asked[face] == FaceOps{});
      if (!seems_idle_[face]) sent_[face] = asked[face];
    }
    if (is_on) Send(sent_);
    draw();
    Send(asked);
  }

  void EndPass() override { *this = {}; }

 private:
  static void Send(const std::array<FaceOps, 2>& faces) {
    faces[0].SendTo(GL_FRONT);
    faces[1].SendTo(GL_BACK);
  }

  std::array<FaceOps, 2> sent_{};
  std::array<bool, 2> seems_idle_{};
};

// Early rejection is chosen only when the shader changes. If stencil was off then, fragments that
// fail the depth test never reach it (etnaviv 01e2ded1).
class EarlyRejectionGoesStale final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    const GLint program = Get(GL_CURRENT_PROGRAM);
    if (std::exchange(program_, program) != program)
      rejects_early_ = On(GL_DEPTH_TEST) && !On(GL_STENCIL_TEST);
    const auto send = [](GLenum face, FaceOps ops, bool early) {
      if (early) ops.on_depth_fail = GL_KEEP;
      ops.SendTo(face);
    };
    const FaceOps front = FaceOps::Of(GL_FRONT);
    const FaceOps back = FaceOps::Of(GL_BACK);
    send(GL_FRONT, front, rejects_early_);
    send(GL_BACK, back, rejects_early_);
    draw();
    front.SendTo(GL_FRONT);
    back.SendTo(GL_BACK);
  }

  void EndPass() override { *this = {}; }

 private:
  GLint program_ = 0;
  bool rejects_early_ = false;
};

// The last two remember nothing, but wait for a rare value.

// A stencil clear is dropped if the front read and write masks share no bit (ANGLE 05c62ebc).
class DisjointMasksDropTheClear final : public Watcher {
 public:
  void Clear(const Wipe& wipe) override {
    Wipe done = wipe;
    if ((Get(GL_STENCIL_VALUE_MASK) & Get(GL_STENCIL_WRITEMASK) & 0xff) == 0)
      done.planes &= ~GL_STENCIL_BUFFER_BIT;
    done.Send();
  }
};

// With a depth range thinner than 0.01, the near and far planes do not clip (v3dv 48383668).
void ThinRangeDoesNotClip(const Call& draw) {
  std::array<GLfloat, 2> range{};
  REAL(glGetFloatv)(GL_DEPTH_RANGE, range.data());
  const bool strikes = std::abs(range[1] - range[0]) < 0.01F && !On(GL_DEPTH_CLAMP);
  if (strikes) REAL(glEnable)(GL_DEPTH_CLAMP);
  draw();
  if (strikes) REAL(glDisable)(GL_DEPTH_CLAMP);
}

}  // namespace

Bugs MemoryBugs() {
  return {{"constant_stencil", Watching<ConstantStencil>()},
          {"idle_aspect", Watching<IdleAspectIsNotLoaded>()},
          {"stored_clear", Watching<StoredClearIsOverwritten>()},
          {"cleared_blocks", Watching<ClearedBlocksTakeTheNewValue>()},
          {"queued_clears", Watching<QueuedClearsShareTheirAspects>()},
          {"idle_face", Watching<IdleFaceIsNotSent>()},
          {"stale_early", Watching<EarlyRejectionGoesStale>()},
          {"clear_under_masks", Watching<DisjointMasksDropTheClear>()},
          {"thin_range", OnDraws<ThinRangeDoesNotClip>()}};
}

}  // namespace gnomon::gl
