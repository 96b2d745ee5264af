#include "conformance/run/discards.h"

#include "conformance/cases/faults/rewriter.h"
#include "conformance/judge/permitted.h"

namespace gnomon {

Frame WithoutDiscards(Frame frame) {
  std::erase_if(frame.commands, [&](const Command& command) {
    return std::holds_alternative<DiscardSurface>(command) ||
           (frame.target.window && std::holds_alternative<EndFrame>(command));
  });
  for (Command& command : frame.commands) {
    auto* pass = std::get_if<BeginPass>(&command);
    if (pass == nullptr) continue;
    for (std::optional<Attachment>* each : AttachmentsOf(*pass)) {
      if (!*each) continue;
      if ((*each)->load == LoadOp::kDiscard) (*each)->load = LoadOp::kLoad;
      (*each)->store = StoreOp::kStore;
    }
  }
  return frame;
}

bool RestsOnDiscards(const Frame& frame, const DeviceProfile& profile) {
  const Frame keeping = WithoutDiscards(frame);
  return keeping.commands != frame.commands && Permit(keeping, profile) != Permit(frame, profile);
}

}  // namespace gnomon
