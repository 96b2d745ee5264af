#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "drivers/d3d9/api.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d9 {

// The render states of a device that has its initial ones.
class FixedState {
 public:
  // `bound` is read at each call.
  FixedState(IDevice& device, const Target& bound) : device_(device), bound_(bound) {}

  void Apply(const State& state);

  // Clears the bound surfaces, and leaves the state as it was. Direct3D's clear has no stencil
  // mask, so this one takes none.
  void Execute(const Clear& clear);

  // For when a change of render target has overwritten the viewport and the scissor rectangle.
  void ForgetRectangles();

 private:
  void Set(D3DRENDERSTATETYPE name, DWORD value);
  void ApplyStencil(const State& state);
  void ApplyColor(const State& state);
  void ApplyViewport(const State& state);
  void ApplyNewerStates(const State& state);
  void CallClear(const Clear& clear);

  IDevice& device_;
  const Target& bound_;
  State applied_;
  std::map<D3DRENDERSTATETYPE, std::optional<DWORD>> sent_;
  std::optional<std::tuple<Rect, float, float>> viewport_;
  std::optional<Rect> scissor_;
};

}  // namespace gnomon::d3d9
