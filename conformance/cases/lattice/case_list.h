#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "conformance/cases/case.h"
#include "reference/base/enum_format.h"
#include "reference/lattice/builder.h"

namespace gnomon {

// Pieces that many lattice cases are made of.

inline constexpr Clear kClearAll{.color = Float4{0, 0, 0, 1}, .depth = 1, .stencil = 0};
inline constexpr Planes kStencilPlane{.stencil = true};

inline constexpr DepthState kWriteDepth{.test = true, .compare = Compare::kAlways};
inline constexpr DepthState kTestDepth{.test = true, .write = false};

inline constexpr StencilState kCount{.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
// Adds 1 where the depth test passes, and subtracts 1 where it fails.
inline constexpr StencilState kCountOutcome{
    .test = true,
    .front = {.on_depth_fail = StencilOp::kDecrementWrap, .on_pass = StencilOp::kIncrementWrap}};

constexpr StencilState Stamp(std::uint32_t value) {
  return {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = value}};
}

// Bits 0, 1 and 2 of `planes` keep the colour, the depth and the stencil.
constexpr Clear Only(int planes, Clear clear) {
  if ((planes & 1) == 0) clear.color.reset();
  if ((planes & 2) == 0) clear.depth.reset();
  if ((planes & 4) == 0) clear.stencil.reset();
  return clear;
}

constexpr Clear Within(const Rect& rect, Clear clear) {
  clear.rect = rect;
  return clear;
}

constexpr Clear Masked(std::uint8_t mask, Clear clear) {
  clear.stencil_mask = mask;
  return clear;
}

// A band across the target, counted from the top.
Rect Band(const FrameBuilder& b, int index, int height);

// A square of a grid that fills the target, in reading order.
Rect Cell(const FrameBuilder& b, int index, int side = 16);

// The upper half counter-clockwise, and the lower half clockwise.
Corners BothWindings(const Rect& rect, float z = 0.5F);

// A rectangle whose depth changes from its left edge to its right.
Corners Slope(const Rect& rect, float left_z, float right_z);

// A distinct colour for each number. Green stays low, to leave room for RevealDepth.
Float4 Tint(int number);

// These leave the builder's state as they found it.

// Stores x in the stencil of column x, in a target 256 pixels wide.
void LayStencilRamp(FrameBuilder& b);

// Gives all three planes contents that differ from place to place, and from any clear's.
void LayPatches(FrameBuilder& b);

// Adds 1/16 of green for each eighth of stored depth, so that a device that cannot read its depth
// buffer back is still judged on it. No pixel's depth may be near an odd number of sixteenths.
void RevealDepth(FrameBuilder& b);

struct TargetSize {
  int width = 64;
  int height = 64;
};

// Collects lattice cases. Each is a script for a FrameBuilder; a capture of the target ends it.
class CaseList {
 public:
  using Script = std::function<void(FrameBuilder&)>;

  void Add(std::string name, std::string purpose, TargetSize size, Script script,
           Planes captured = kAllPlanes) {
    cases_.push_back(
        {std::move(name), std::move(purpose), [size, captured, script = std::move(script)] {
           FrameBuilder builder(size.width, size.height);
           script(builder);
           return builder.Finish(captured);
         }});
  }
  void Add(std::string name, std::string purpose, Script script) {
    Add(std::move(name), std::move(purpose), {}, std::move(script));
  }

  std::vector<Case>& cases() { return cases_; }
  Case& last() { return cases_.back(); }
  std::vector<Case> Take() { return std::move(cases_); }

 private:
  std::vector<Case> cases_;
};

// One for each file of cases.
void AddBufferCases(CaseList& list);
void AddClearCases(CaseList& list);
void AddDepthCases(CaseList& list);
void AddEngineCases(CaseList& list);
void AddFacingCases(CaseList& list);
void AddGeometryCases(CaseList& list);
void AddLimitCases(CaseList& list);
void AddProbeCases(CaseList& list);
void AddReliedOnCases(CaseList& list);
void AddShadingCases(CaseList& list);
void AddStencilCases(CaseList& list);
void AddTieCases(CaseList& list);
void AddPassCases(CaseList& list);
void AddSampleCases(CaseList& list);
void AddShaderCases(CaseList& list);
void AddTransferCases(CaseList& list);
void AddWindowCases(CaseList& list);

// From those that the list already holds.
void AddVariantCases(CaseList& list);

}  // namespace gnomon
