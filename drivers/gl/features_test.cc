#include "drivers/gl/features.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

namespace gnomon::gl {
namespace {

auto Reports(const std::string& cause) {
  return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(cause));
}

TEST(GlFeatures, AnExtensionIsAWholeWord) {
  EXPECT_FALSE(HasExtension("GL_NV_read_depth_stencil", "GL_NV_read_depth"));
  EXPECT_TRUE(HasExtension("GL_NV_read_depth_stencil GL_NV_read_depth", "GL_NV_read_depth"));
}

TEST(GlFeatures, ALaterVersionNeedsNoExtensions) {
  const Features gl = FeaturesOf("4.6.0 NVIDIA 550.54.14", "");
  EXPECT_FALSE(gl.es);
  EXPECT_TRUE(gl.float_depth && gl.depth_clamp && gl.packed_depth_stencil);
  EXPECT_EQ(gl.clip_control_suffix, "");
  EXPECT_EQ(gl.debug_suffix, "");
  EXPECT_FALSE(gl.depth_bounds);

  const Features es = FeaturesOf("OpenGL ES 3.2 v1.r32p1", "");
  EXPECT_TRUE(es.es && es.float_depth && es.index32 && es.repeats_any_size);
  EXPECT_EQ(es.debug_suffix, "");
  EXPECT_FALSE(es.clip_control_suffix || es.depth_clamp || es.reads_depth || es.reads_stencil);
}

TEST(GlFeatures, TheFloorsHaveNothingOptional) {
  const Features gl = FeaturesOf("2.1 Mesa 22.3.6", "GL_EXT_framebuffer_object");
  EXPECT_EQ(gl.framebuffer_suffix, "EXT");
  EXPECT_FALSE(gl.packed_depth_stencil || gl.float_depth || gl.depth_clamp ||
               gl.clip_control_suffix || gl.debug_suffix);

  const Features es = FeaturesOf("OpenGL ES 2.0", "GL_OES_depth24");
  EXPECT_EQ(es.framebuffer_suffix, "");
  EXPECT_FALSE(es.packed_depth_stencil || es.rgba8_renderbuffer || es.float_depth || es.index32 ||
               es.repeats_any_size || es.debug_suffix);
}

TEST(GlFeatures, ExtensionsOfEsHaveSuffixes) {
  const Features es = FeaturesOf("OpenGL ES 3.1", "GL_KHR_debug GL_EXT_clip_control");
  EXPECT_EQ(es.debug_suffix, "KHR");
  EXPECT_EQ(es.clip_control_suffix, "EXT");
  EXPECT_EQ(FeaturesOf("OpenGL ES 3.1", "GL_OES_copy_image").copy_image_suffix, "OES");
}

TEST(GlFeatures, DepthIsReadOnlyIfEveryFormatCanBe) {
  const std::string packed = "GL_OES_packed_depth_stencil GL_NV_read_depth_stencil";
  EXPECT_TRUE(FeaturesOf("OpenGL ES 2.0", packed).reads_depth);
  EXPECT_FALSE(FeaturesOf("OpenGL ES 3.0", packed).reads_depth);
  EXPECT_TRUE(FeaturesOf("OpenGL ES 3.0", packed + " GL_NV_read_depth").reads_depth);
}

TEST(GlFeatures, ADeviceBelowTheFloorIsRefusedWithTheReason) {
  EXPECT_THAT([] { FeaturesOf("1.1.0", ""); }, Reports("1.1.0, and the least is OpenGL 2.1"));
  EXPECT_THAT([] { FeaturesOf("", ""); }, Reports("the least is OpenGL 2.1"));
  EXPECT_THAT([] { FeaturesOf("OpenGL ES-CM 1.1", ""); }, Reports("the least is OpenGL ES 2.0"));
  EXPECT_THAT([] { FeaturesOf("2.1", ""); }, Reports("GL_EXT_framebuffer_object"));
  EXPECT_THAT([] { FeaturesOf("OpenGL ES 2.0", ""); }, Reports("no 24-bit depth"));
}

}  // namespace
}  // namespace gnomon::gl
