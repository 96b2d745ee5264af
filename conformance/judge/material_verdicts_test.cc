// The judge's colour intervals on the stored material scenes: wide enough, and no wider.
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "conformance/judge/judge.h"
#include "conformance/judge/test_support.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// At half its size, for speed.
Scene Stored(const std::string& name) {
  Scene scene = ReadScene(GNOMON_SOURCE_DIR "/conformance/scenes/" + name + ".json");
  scene.width /= 2;
  scene.height /= 2;
  return scene;
}

// A position divided by its clip w stays where it is, and is interpolated without perspective.
Frame Affine(Frame frame) {
  for (const Command& command : frame.commands) {
    const auto* set = std::get_if<SetState>(&command);
    if (set == nullptr) continue;
    const Float4x4& matrix = set->state.matrix;
    auto& floats = std::get<std::vector<float>>(frame.buffers[set->state.vertex_buffer].data);
    for (std::size_t at = 0; at < floats.size(); at += set->state.layout.stride) {
      float w = 0;
      for (int c = 0; c < 4; ++c) w += matrix[12 + c] * floats[at + c];
      for (int c = 0; c < 4; ++c) floats[at + c] /= w;
    }
  }
  return frame;
}

class MaterialVerdicts : public ::testing::TestWithParam<int> {
 protected:
  // The pixels that fail by their colour, of a device that draws `drawn` for `asked`.
  static int WrongColors(const Frame& asked, const Frame& drawn) {
    const DeviceProfile profile = ProfileOf(Api::kOpenGl, GetParam());
    for (const Finding& each : Judge(asked, profile, Rasterize(drawn)).findings) {
      if (each.plane == Plane::kColor) return each.wrong_pixels - each.marginal_pixels;
    }
    return 0;
  }

  static int WrongColors(const std::string& name, const std::function<void(Material&)>& spoil) {
    Scene scene = Stored(name);
    const Frame asked = RenderFrame(scene);
    for (SceneObject& object : scene.objects) spoil(object.material);
    return WrongColors(asked, RenderFrame(scene));
  }
};

TEST_P(MaterialVerdicts, PassTheOracleWithVerticesTruncatedOrMovedByAStep) {
  for (const char* name :
       {"alpha_blending", "batch", "phong", "second_texture", "shading", "textures"}) {
    const Frame frame = RenderFrame(Stored(std::string("no_stencil/") + name));
    for (const RasterOptions& options : {Truncating(GetParam()), Jittering(GetParam())}) {
      EXPECT_TRUE(Judge(frame, ProfileOf(Api::kOpenGl, GetParam()), Rasterize(frame, options))
                      .findings.empty())
          << name;
    }
  }
}

TEST_P(MaterialVerdicts, FailAffineTexturing) {
  const Frame frame = RenderFrame(Stored("no_stencil/textures"));
  EXPECT_GT(WrongColors(frame, Affine(frame)), 2000);
}

TEST_P(MaterialVerdicts, FailTheWrongFilterOrWrap) {
  const auto with = [](auto change) {
    return WrongColors("no_stencil/textures", [&](Material& material) {
      if (material.texture) change(*material.texture);
    });
  };
  EXPECT_GT(with([](TextureMap& map) { map.filter = Filter::kNearest; }), 500);
  EXPECT_GT(with([](TextureMap& map) { map.wrap = Wrap::kRepeat; }), 200);
}

TEST_P(MaterialVerdicts, FailAMissingSecondTexture) {
  for (const SecondTextureMode mode : ValuesOf<SecondTextureMode>()) {
    const auto drop = [mode](Material& material) {
      if (material.second_mode == mode) material.second_texture.reset();
    };
    EXPECT_GT(WrongColors("no_stencil/second_texture", drop), 300) << NameOf(mode);
  }
}

TEST_P(MaterialVerdicts, FailAMissingHighlightOverATexture) {
  const auto drop = [](Material& material) {
    if (material.texture) material.specular = {};
  };
  EXPECT_GT(WrongColors("materials", drop), 20);
}

TEST_P(MaterialVerdicts, FailAWrongPhongShader) {
  const char* name = "no_stencil/phong";
  EXPECT_GT(WrongColors(name, [](Material& each) { each.shading = Shading::kGouraud; }), 50);
  const auto sharpen = [](Material& each) {
    if (each.shading == Shading::kPhong) each.shininess += 8;
  };
  EXPECT_GT(WrongColors(name, sharpen), 10);
}

INSTANTIATE_TEST_SUITE_P(SubpixelBits, MaterialVerdicts, ::testing::Values(4, 8),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace gnomon
