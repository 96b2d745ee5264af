// Bugs of the core profile, and of state that goes stale when the framebuffer changes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

// What `now` was at the first draw with this state: a driver derives a register from both, but does
// so again only when the state changes.
GLint Stale(GLint now, std::vector<GLint> state) {
  Memory& memory = State().memory;
  if (state != memory.state) memory = {.state = std::move(state), .derived = now};
  return memory.derived;
}

void BiasKeepsItsUnit(const Call& draw) {
  GLfloat slope = 0;
  GLfloat units = 0;
  REAL(glGetFloatv)(GL_POLYGON_OFFSET_FACTOR, &slope);
  REAL(glGetFloatv)(GL_POLYGON_OFFSET_UNITS, &units);
  const GLint bits = DepthBits() == 16 ? 16 : 24;
  const GLint stale = Stale(bits, {std::bit_cast<GLint>(slope), std::bit_cast<GLint>(units)});
  REAL(glPolygonOffset)(slope, std::ldexp(units, bits - stale));
  draw();
  REAL(glPolygonOffset)(slope, units);
}

// The test is turned off for a framebuffer with no stencil, and stays off for the next.
void StencilTestStaysOff(const Call& draw) {
  std::vector<GLint> state;
  for (const GLenum name :
       {GL_STENCIL_TEST, GL_STENCIL_FUNC, GL_STENCIL_VALUE_MASK, GL_STENCIL_WRITEMASK,
        GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS,
        GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_WRITEMASK,
        GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS,
        GL_DEPTH_TEST, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK}) {
    state.push_back(Get(name));
  }
  if (Stale(StencilBits(), state) == 0) {
    Without(GL_STENCIL_TEST, draw);
  } else {
    draw();
  }
}

// The mask is opened for a framebuffer of one sample, and stays open for the next.
void SampleMaskStaysOpen(const Call& draw) {
  GLint mask = 0;
  REAL(glGetIntegeri_v)(GL_SAMPLE_MASK_VALUE, 0, &mask);
  if (Stale(Get(GL_SAMPLES), {mask}) <= 1) {
    Without(GL_SAMPLE_MASK, draw);
  } else {
    draw();
  }
}

// The core profile keeps the old default, by which depth is read as a luminance.
void CoreReadsDepthAsLuminance(const Call& draw) {
  std::array<GLint, 4> swizzle{};
  const auto send = [](const std::array<GLint, 4>& each) {
    REAL(glTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, each.data());
  };
  const auto if_it_strikes = [](const Call& call) {
    WithFetchedTexture([&] {
      GLint bits = 0;
      REAL(glGetTexLevelParameteriv)(GL_TEXTURE_2D, 0, GL_TEXTURE_DEPTH_SIZE, &bits);
      if (State().request.core && bits > 0 &&
          OfTexture(GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_DEPTH_COMPONENT)
        call();
    });
  };
  if_it_strikes([&] {
    REAL(glGetTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle.data());
    std::array<GLint, 4> luminance = swizzle;
    std::ranges::replace(luminance, GL_GREEN, GL_RED);
    std::ranges::replace(luminance, GL_BLUE, GL_RED);
    send(luminance);
  });
  draw();
  if_it_strikes([&] { send(swizzle); });
}

}  // namespace

Bugs ContextBugs() {
  return {{"stale_bias", OnDraws<BiasKeepsItsUnit>()},
          {"stale_stencil_test", OnDraws<StencilTestStaysOff>()},
          {"stale_sample_mask", OnDraws<SampleMaskStaysOpen>()},
          {"core_luminance", OnDraws<CoreReadsDepthAsLuminance>()}};
}

}  // namespace gnomon::gl
