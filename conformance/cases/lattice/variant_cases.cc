// Cases that are drawn again with samples, in a window, or by another path through the API. Each
// list holds those for which drivers then run other code.
#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

struct Variant {
  const char* prefix;
  const char* words;  // They end the purpose.
  void (*change)(Frame&);
  std::vector<std::string_view> starts;  // Of the names of the cases that it takes.
};

void TakeFourSamples(Frame& frame) {
  FrameBuilder b(frame.target.width, frame.target.height);
  frame.target.samples = 4;
  b.frame() = WithoutCommands(frame);
  b.state = {};
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture != nullptr) b.CaptureSamples(*capture);
    if (capture == nullptr) b.Add(command);
  }
  frame = std::move(b.frame());
}

std::vector<Variant> Variants() {
  return {
      {"samples.4.",
       "with 4 samples",
       TakeFourSamples,
       {"clear.format.d32fs8", "clear.masked.rect", "clear.rect.all", "clear.rect.odd_target",
        "clear.twice.whole_then_rect", "clear.whole.stencil", "depth.bias.constant.nearer",
        "depth.bias.slope.nearer", "depth.clamp.near", "depth.d24s8.ties",
        "depth.hidden_blocks.less", "engine.interrupted.pass_break", "engine.scissored.z-fail",
        "facing.upright.scissor_and_viewport", "geometry.clip.near", "relied_on.no_cracks.infinity",
        "relied_on.same_depth.stencil", "shading.alpha.cut_out.depth_write_on",
        "shading.perspective.gouraud"}},
      {"window.",
       "in a window",
       [](Frame& frame) { frame.target.window = true; },
       {"clear.masked.rect", "clear.rect.all", "clear.rect.odd_target", "depth.bias.slope.nearer",
        "engine.scissored.z-fail", "facing.cull_back.", "facing.two_sided.cull_none.",
        "facing.upright.", "pairs.core.00", "pass.area.clear", "pass.invalidate.depth",
        "stencil.per_face.", "ties.shared.fan"}},
      {"path.dynamic_rendering.",
       "by dynamic rendering",
       [](Frame& frame) { frame.paths = {Capability::kDynamicRendering}; },
       {"clear.first.all",
        "clear.masked.rect",
        "clear.rect.all",
        "clear.twice.across_a_break",
        "engine.interrupted.",
        "fetch.depth.attached",
        "fetch.stencil.attached",
        "pairs.core.00",
        "pass.area.",
        "pass.clear_between.",
        "pass.color_alone",
        "pass.ends.depth_load",
        "pass.ends.depth_clear.",
        "pass.format.d16",
        "pass.format.s8",
        "pass.in_turn.depth_buffers",
        "pass.multiview.",
        "pass.no_color",
        "pass.no_draw.depth_clear",
        "samples.4.pass_resolve.depth_alone",
        "samples.4.pass_resolve.min_max",
        "samples.4.pass_resolve.sample_zero",
        "samples.4.pass_resolve.stencil_alone"}},
      {"path.dynamic_state.",
       "with extended dynamic state",
       [](Frame& frame) { frame.paths = {Capability::kDynamicState}; },
       {"alone.blend",
        "alone.color_mask",
        "alone.cull",
        "alone.depth.b",
        "alone.depth.c",
        "alone.depth.test",
        "alone.depth.write",
        "alone.depth_output",
        "alone.front_face",
        "alone.layout.stride",
        "alone.sample_mask",
        "alone.stencil.",
        "alone.viewport",
        "clear.keeps_state.",
        "depth.clamp.across_shaders",
        "output.both",
        "pairs.core.00",
        "pairs.two_sided.00",
        "pass.color_alone",
        "pass.format.d32f",
        "pass.in_turn.same_state",
        "samples.4.alpha_to_coverage.no_color",
        "stencil.two_sided.then_one_sided"}},
      {"path.core_profile.",
       "in a core profile",
       [](Frame& frame) { frame.paths = {Capability::kCoreProfile}; },
       {"buffer.rewritten.ring", "clear.masked.rect", "clear.native.opengl.", "fetch.depth.d24s8",
        "fetch.stencil.d24s8", "pairs.core.00", "pairs.two_sided.00", "pass.ends.depth_clear.",
        "pass.format.d16", "samples.4.coverage", "transfer.blit.rect.depth_stencil"}}};
}

}  // namespace

void AddVariantCases(CaseList& list) {
  const std::vector<Case> originals = list.cases();
  for (const Variant& variant : Variants()) {
    for (const std::string_view start : variant.starts) {
      const std::size_t before = list.cases().size();
      for (const Case& original : originals) {
        if (!original.name.starts_with(start)) continue;
        list.cases().push_back({.name = variant.prefix + original.name,
                                .purpose = original.purpose.substr(0, original.purpose.size() - 1) +
                                           ", " + variant.words + ".",
                                .build =
                                    [build = original.build, change = variant.change] {
                                      Frame frame = build();
                                      change(frame);
                                      return frame;
                                    },
                                .tests_cracks = original.tests_cracks});
      }
      if (list.cases().size() == before)
        throw std::logic_error("no case starts with " + std::string(start));
    }
  }
}

}  // namespace gnomon
