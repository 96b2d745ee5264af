#include "conformance/tools/triage/frame_edits.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

std::vector<Command> WithoutIdleState(const std::vector<Command>& commands) {
  std::vector<Command> kept;
  State asked;
  State sent;
  for (const Command& command : commands) {
    if (const auto* set = std::get_if<SetState>(&command)) {
      asked = set->state;
      continue;
    }
    if (ObeysState(command) && asked != sent) kept.emplace_back(SetState{sent = asked});
    kept.push_back(command);
  }
  return kept;
}

// Numbers the resources in the order of first use. Equal ones merge, unless they are updated.
template <class Resource>
class Renumbering {
 public:
  Renumbering(const std::vector<Resource>& old, std::set<int> updated)
      : old_(old), updated_(std::move(updated)) {}

  template <class Id>
  void Use(Id& index) {
    // A state that only a native clear obeys may name anything.
    if (index < 0 || index >= std::ssize(old_)) return;
    const auto same = std::ranges::find_if(used_, [&](int other) {
      return other == index ||
             (!updated_.contains(other) && !updated_.contains(index) && old_[other] == old_[index]);
    });
    const int place = static_cast<int>(same - used_.begin());
    if (same == used_.end()) used_.push_back(index);
    index = Id{place};
  }

  std::vector<Resource> Kept() const {
    std::vector<Resource> kept;
    kept.reserve(used_.size());
    for (const int index : used_) kept.push_back(old_[index]);
    return kept;
  }

 private:
  const std::vector<Resource>& old_;
  std::set<int> updated_;
  std::vector<int> used_;
};

void MoveRects(Frame& frame, const std::function<Rect(const Rect&)>& move) {
  ForEach<Clear>(frame, [&](Clear& clear) {
    if (clear.rect) clear.rect = move(*clear.rect);
  });
  ForEach<BeginPass>(frame, [&](BeginPass& pass) {
    if (pass.area) pass.area = move(*pass.area);
  });
  ForEach<CopySurface>(frame, [&](CopySurface& copy) {
    copy.from_rect = move(copy.from_rect);
    copy.to_rect = move(copy.to_rect);
  });
  ForEach<SetState>(frame, [&](SetState& set) {
    if (set.state.viewport) set.state.viewport = move(*set.state.viewport);
    set.state.scissor = move(set.state.scissor);
  });
}

// Has the matrix put into `cut` what fell there when it drew into all of `whole`.
void Refit(Float4x4& matrix, const Rect& whole, const Rect& cut) {
  const auto refit = [&](std::size_t row, int size, int cut_size, int shift) {
    for (std::size_t c = 0; c < 4; ++c) {
      float& entry = matrix[4 * row + c];
      entry =
          static_cast<float>((double{entry} * size + double{matrix[12 + c]} * shift) / cut_size);
    }
  };
  refit(0, whole.width, cut.width, whole.x + whole.right() - cut.x - cut.right());
  refit(1, whole.height, cut.height, cut.y + cut.bottom() - whole.y - whole.bottom());
}

}  // namespace

Frame Tidied(const Frame& frame) {
  Frame tidy{frame.target,   frame.api,  {}, {}, WithoutIdleState(frame.commands),
             frame.surfaces, frame.paths};
  std::set<int> updated_buffers;
  std::set<int> updated_textures;
  ForEach<UpdateBuffer>(tidy, [&](const auto& update) { updated_buffers.insert(update.buffer); });
  ForEach<UpdateTexture>(tidy,
                         [&](const auto& update) { updated_textures.insert(update.texture); });
  Renumbering buffers(frame.buffers, updated_buffers);
  Renumbering textures(frame.textures, updated_textures);

  // A draw before any SetState reads buffer 0, which must then keep its number.
  const auto first = std::ranges::find_if(tidy.commands, [](const Command& command) {
    return std::holds_alternative<Draw>(command) || std::holds_alternative<SetState>(command);
  });
  if (BufferId zero{}; first != tidy.commands.end() && std::holds_alternative<Draw>(*first)) {
    buffers.Use(zero);
  }
  ForEach<SetState>(tidy, [&](SetState& set) {
    State& state = set.state;
    buffers.Use(state.vertex_buffer);
    if (state.index_buffer) buffers.Use(*state.index_buffer);
    for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
      textures.Use(state.samplers[unit].texture);
    }
  });
  ForEach<UpdateBuffer>(tidy, [&](UpdateBuffer& update) { buffers.Use(update.buffer); });
  ForEach<UpdateTexture>(tidy, [&](UpdateTexture& update) { textures.Use(update.texture); });
  tidy.buffers = buffers.Kept();
  tidy.textures = textures.Kept();
  tidy.commands = WithoutIdleState(tidy.commands);  // States may now be equal.
  return WithoutUnusedSurfaces(std::move(tidy));
}

Frame WithUnreadZeroed(Frame frame) {
  std::vector<std::vector<bool>> read;
  read.reserve(frame.buffers.size());
  for (const Buffer& buffer : frame.buffers) read.emplace_back(ElementCount(buffer.data));
  const auto mark = [&](int buffer, std::size_t first, std::size_t count) {
    std::fill_n(read[buffer].begin() + static_cast<std::ptrdiff_t>(first), count, true);
  };
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    const State& state = playback.state();
    if (state.index_buffer) mark(*state.index_buffer, draw->first, draw->count);
    const VertexFetch fetch(playback, *draw);
    for (std::size_t corner = 0; corner < draw->count; ++corner) {
      mark(state.vertex_buffer, fetch.StartOf(fetch.VertexAt(corner)), state.layout.stride);
    }
  }
  for (std::size_t buffer = 0; buffer < read.size(); ++buffer) {
    std::visit(
        [&](auto& elements) {
          for (std::size_t i = 0; i < elements.size(); ++i) {
            if (!read[buffer][i]) elements[i] = 0;
          }
        },
        frame.buffers[buffer].data);
  }
  return frame;
}

Rect LargestBounds(const Frame& frame) {
  Rect all = frame.target.bounds();
  for (const Surface& surface : frame.surfaces)
    all = {0, 0, std::max(all.width, surface.width), std::max(all.height, surface.height)};
  return all;
}

Frame Resized(Frame frame, int width, int height) {
  const Rect old = LargestBounds(frame);
  const auto scaled = [&](const Rect& rect) {
    const int x = rect.x * width / old.width;
    const int y = rect.y * height / old.height;
    return Rect{x, y, rect.right() * width / old.width - x,
                rect.bottom() * height / old.height - y};
  };
  const auto resize = [&](auto& image) {
    const Rect bounds = scaled(image.bounds());
    image.width = std::max(bounds.width, 1);
    image.height = std::max(bounds.height, 1);
  };
  MoveRects(frame, scaled);
  resize(frame.target);
  for (Surface& surface : frame.surfaces) {
    const Rect before = surface.bounds();
    resize(surface);
    surface.texels = Resampled(surface.texels, before, surface.width, surface.height);
  }
  ForEach<UpdateSurface>(frame, [&](UpdateSurface& update) {
    const Rect rect = scaled(update.rect());
    const Texels& texels = update.texels;
    update = {update.to, rect.x, rect.y,
              Resampled(texels, {0, 0, texels.width(), texels.height()}, std::max(rect.width, 1),
                        std::max(rect.height, 1) * update.to.layers)};
  });
  return frame;
}

Frame Cropped(Frame frame, const Rect& window) {
  frame.commands.insert(frame.commands.begin(), SetState{});  // The default matrix changes too.
  ForEach<SetState>(frame, [&](SetState& set) {
    State& state = set.state;
    const Rect whole = ViewportOf(state, frame.target);
    const Rect cut = Intersect(whole, window);
    if (!cut.empty()) {
      Refit(state.matrix, whole, cut);
    } else {
      state.viewport.reset();
      state.matrix = {0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};  // Nothing is in view.
    }
  });
  MoveRects(frame, [&](const Rect& rect) {
    const Rect cut = Intersect(rect, window);
    return cut.empty() ? Rect{} : Rect{cut.x - window.x, cut.y - window.y, cut.width, cut.height};
  });
  frame.target.width = window.width;
  frame.target.height = window.height;
  return frame;
}

}  // namespace gnomon
