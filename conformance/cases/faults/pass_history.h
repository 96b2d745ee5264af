// What faults with a memory are written with: a frame's passes as a driver sees them, and edits
// that may lie before the command that causes them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "reference/frame/effects.h"
#include "reference/frame/frame.h"

namespace gnomon {

// A draw or a clear, which may be the one with which a pass loads.
struct PassStep {
  std::size_t command = 0;
  State state{};                       // As it was asked for.
  std::optional<Clearing> clearing{};  // None for a draw.
};

// The steps between two commands at which a tiling driver must store its attachments: the ends of
// a pass, a break, a capture, a transfer, a reset or a frame's end.
struct PassHistory {
  const Frame* frame = nullptr;
  BeginPass pass{};
  Binding binding{};
  std::vector<PassStep> steps{};

  // Of depth or stencil. A draw writes or uses neither if it is not attached.
  bool Writes(const PassStep& step, Plane plane) const;
  bool Uses(const PassStep& step, Plane plane) const;
  bool ClearsAllOf(const PassStep& step, Plane plane) const;
};

// What the device does in place of one command.
struct CommandEdit {
  std::vector<Clear> before{};
  std::optional<Plane> uncleared{};            // A clear leaves this plane as it was.
  std::optional<std::vector<State>> states{};  // A draw is made once in each.
  std::vector<Clear> after{};
};

using CommandEdits = std::map<std::size_t, CommandEdit>;

// A rewrite that calls `plan` for each pass in order, and then makes the edits. Each frame gets its
// own copy of the plan, which may therefore remember earlier passes.
std::function<Frame(const Frame&)> OnPasses(
    std::function<void(const PassHistory&, CommandEdits&)> plan);

}  // namespace gnomon
