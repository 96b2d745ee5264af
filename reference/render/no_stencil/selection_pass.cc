#include "reference/render/no_stencil/selection_pass.h"

#include <cstdint>

namespace gnomon {
namespace {

Float4 ColorOfNumber(std::uint32_t number) {
  const auto channel = [&](int shift) { return static_cast<float>((number >> shift) & 255) / 255; };
  return {channel(0), channel(8), channel(16), 1};
}

}  // namespace

void AddSelectionPass(const PassContext& context) {
  Frame& frame = context.frame;
  frame.commands.emplace_back(Marker{"selection"});
  frame.commands.emplace_back(Clear{.color = ColorOfNumber(0),
                                    .depth = static_cast<float>(FarDepth(context.scene.camera))});
  std::uint32_t number = 0;
  for (const Receiver& receiver : context.objects) {
    State state{.depth = {.test = true}, .color = ColorOfNumber(++number)};
    if (IsOpaque(*receiver.object)) {
      DrawReceiver(receiver, PositionsOf(receiver), state, frame);
    } else if (receiver.object->opacity > 0) {
      // In one plane it is seen over an opaque object, and over an earlier transparent one.
      Receiver lifted = receiver;
      lifted.object_to_clip = Lifted(receiver, context.scene);
      state.depth.compare = Compare::kLessEqual;
      DrawReceiver(lifted, PositionsOf(lifted), state, frame);
    }
  }
  frame.commands.emplace_back(Capture{"selection", {.color = true}});
}

}  // namespace gnomon
