#pragma once

#include <array>
#include <utility>
#include <vector>

#include "drivers/vulkan/render_passes.h"
#include "drivers/vulkan/shaders.h"

namespace gnomon::vulkan {

// The part of a State that Vulkan 1.0 builds into a pipeline. Each member is what one call of
// extended dynamic state sets.
struct FixedState {
  struct Vertices {
    int stride = 0;
    int attributes = 0;  // How many of the locations are read.
    int position_size = 0;
    std::array<int, 4> offsets{};  // By location.

    std::vector<VkVertexInputAttributeDescription> Attributes() const;
    friend auto operator<=>(const Vertices&, const Vertices&) = default;
  };

  struct Face {
    Compare compare{};
    StencilOp on_stencil_fail{};
    StencilOp on_depth_fail{};
    StencilOp on_pass{};

    VkStencilOpState Operations() const;
    friend auto operator<=>(const Face&, const Face&) = default;
  };

  Vertices vertices{};
  CullMode cull{};
  Winding front_face{};
  bool depth_test = false;
  bool depth_write = false;
  Compare depth_compare{};
  bool depth_clamp = false;
  bool depth_bias = false;
  bool depth_bounds = false;
  bool stencil_test = false;
  std::array<Face, 2> faces{};  // Front and back.
  int samples = 1;
  std::pair<int, VkSampleMask> sample_mask{1, ~0U};  // With the count of samples that it is for.
  bool alpha_to_coverage = false;
  ColorMask color_mask{};
  bool blends = false;
  Blend blend{};

  VkColorBlendEquationEXT BlendEquation() const;
  friend auto operator<=>(const FixedState&, const FixedState&) = default;
};

FixedState FixedStateOf(const State& state, int samples);

struct PipelineKey {
  PassShape pass{};
  Program program{};
  FixedState fixed{};
  bool extended_dynamic_state = false;
  friend auto operator<=>(const PipelineKey&, const PipelineKey&) = default;
};

}  // namespace gnomon::vulkan
