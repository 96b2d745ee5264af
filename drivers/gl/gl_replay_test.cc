// Which calls the replayer makes, and what it does when one fails. The pictures that it draws are
// tested with those of every driver, in conformance/run/device.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "drivers/common/run_frame.h"
#include "drivers/gl/egl_context.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/mesa_renderer.h"

namespace gnomon::gl {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;
using Calls = std::vector<std::string>;

Calls calls;

// Stands before one function of the real context, and notes each call.
template <auto Member, class Function>
struct Spy;

template <auto Member, class Result, class... Arguments>
struct Spy<Member, Result (*)(Arguments...)> {
  static inline const char* name;
  static inline Context::Address real;

  static Result Call(Arguments... arguments) {
    calls.emplace_back(name);
    return reinterpret_cast<Result (*)(Arguments...)>(real)(arguments...);
  }

  static Context::Address Before(const char* function_name, Context::Address function) {
    name = function_name;
    real = function;
    return reinterpret_cast<Context::Address>(&Call);
  }
};

using Replacements = std::map<std::string, Context::Address>;

ContextFactory LlvmpipeContexts(ClientApi api) {
  ChooseMesaRenderer("llvmpipe");
  for (const EglSource& source : EglDevices()) {
    if (source.kind != EglSource::Kind::kHardwareDevice) return EglContexts(source, api);
  }
  throw std::runtime_error("EGL has no software device");
}

class SpiedContext final : public Context {
 public:
  SpiedContext(Replacements replacements, ClientApi api)
      : real_(LlvmpipeContexts(api)({})), functions_(std::move(replacements)) {
    calls.emplace_back("a new context");
#define GNOMON_SPY(name)                                                             \
  functions_.emplace("gl" #name, Spy<&Functions::name, decltype(&gl##name)>::Before( \
                                     #name, real_->GetProcAddress("gl" #name)));
    GNOMON_GL_FUNCTIONS(GNOMON_SPY)
    GNOMON_GL_FRAMEBUFFER_FUNCTIONS(GNOMON_SPY)
    GNOMON_GL_DESKTOP_FUNCTIONS(GNOMON_SPY)
    GNOMON_GL_VERSION3_FUNCTIONS(GNOMON_SPY)
    GNOMON_GL_SURFACE_FUNCTIONS(GNOMON_SPY)
    GNOMON_GL_OTHER_FUNCTIONS(GNOMON_SPY)
#undef GNOMON_SPY
  }

  Address GetProcAddress(const char* name) const override {
    return functions_.contains(name) ? functions_.at(name) : real_->GetProcAddress(name);
  }

  std::string Library() const override { return real_->Library(); }

 private:
  std::unique_ptr<Context> real_;
  Replacements functions_;
};

std::unique_ptr<Device> SpiedDevice(const Replacements& replacements = {},
                                    ClientApi api = ClientApi::kOpenGl) {
  return OpenGlDevice([=](const ContextRequest& request) {
    if (request != ContextRequest{}) throw Unsupported("a spy has only the usual context");
    return std::make_unique<SpiedContext>(replacements, api);
  });
}

template <class Lambda>
std::unique_ptr<Device> DeviceWith(const char* name, Lambda replacement) {
  return SpiedDevice({{name, reinterpret_cast<Context::Address>(+replacement)}});
}

Frame TriangleFrame() {
  return {.target = {4, 4},
          .api = Api::kOpenGl,
          .buffers = {{std::vector<float>(16, 1), BufferUsage::kDynamic}},
          .commands = {Draw{.count = 3}, Capture{"end", {.stencil = true}}}};
}

class GlReplay : public ::testing::Test {
 protected:
  Calls CallsFor(const Command& command) {
    calls.clear();
    replay_->Execute(command);
    std::erase(calls, "GetError");
    std::erase(calls, "GetIntegerv");  // It counts the debug messages.
    return calls;
  }

 private:
  Frame frame_ = TriangleFrame();
  std::unique_ptr<Replay> replay_ = SpiedDevice()->Load(frame_);
};

TEST_F(GlReplay, SendsOnlyTheCallWhoseArgumentsChanged) {
  State state;
  EXPECT_THAT(CallsFor(SetState{state}), IsEmpty());
  state.stencil.front.write_mask = 0x0f;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("StencilMask"));
  state.stencil.front.reference = 1;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("StencilFunc"));
  state.depth.write = false;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("DepthMask"));
  state.cull = CullMode::kFront;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("Enable", "CullFace"));
  state.cull = CullMode::kNone;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("Disable"));
  state.cull = CullMode::kFront;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("Enable"));
}

TEST_F(GlReplay, UsesTheSeparateCallsOnlyForTwoSidedStencil) {
  State state{.stencil = {.back = {.on_pass = StencilOp::kInvert}}};
  EXPECT_THAT(CallsFor(SetState{state}), IsEmpty());
  state.stencil.two_sided = true;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("StencilOpSeparate"));
  state.stencil.two_sided = false;
  EXPECT_THAT(CallsFor(SetState{state}), ElementsAre("StencilOp"));
}

TEST_F(GlReplay, ALaterDrawSendsOnlyWhatDiffers) {
  CallsFor(Draw{.count = 3});
  EXPECT_THAT(CallsFor(Draw{.count = 3}), ElementsAre("DrawArrays"));
  CallsFor(SetState{{.color = {1, 0, 0, 1}}});
  EXPECT_THAT(CallsFor(Draw{.count = 3, .base_vertex = 1}),
              ElementsAre("Uniform4fv", "VertexAttribPointer", "DrawArrays"));
}

TEST_F(GlReplay, OnlyAClearThatIsNotNativeOpensAndRestoresTheMask) {
  CallsFor(SetState{{.stencil = {.front = {.write_mask = 1}}}});
  EXPECT_THAT(CallsFor(Clear{.stencil = 1}),
              ElementsAre("StencilMask", "ClearStencil", "Clear", "StencilMask"));
  EXPECT_THAT(CallsFor(Clear{.stencil = 1, .native = true}), ElementsAre("Clear"));
}

TEST_F(GlReplay, InterruptionsReallyInterrupt) {
  EXPECT_THAT(CallsFor(BreakPass{}),
              ElementsAre("BindFramebuffer", "ClearColor", "Clear", "BindFramebuffer"));
  EXPECT_THAT(CallsFor(EndFrame{}), ElementsAre("Finish"));
  EXPECT_THAT(CallsFor(ResetDevice{}), Contains("a new context"));
}

TEST_F(GlReplay, OnlyADiscardOrphansTheBuffer) {
  EXPECT_THAT(CallsFor(UpdateBuffer{BufferId{0}, 0, std::vector{1.0F}, UpdateMode::kDiscard}),
              ElementsAre("BufferData", "BufferSubData"));
  EXPECT_THAT(CallsFor(UpdateBuffer{BufferId{0}, 1, std::vector{1.0F}, UpdateMode::kNoOverwrite}),
              ElementsAre("BufferSubData"));
}

TEST(GlRewind, RestoresStateBuffersAndTargetWithoutCompilingAgain) {
  const Frame frame{.target = {1, 1},
                    .buffers = {{std::vector<float>{-1, -1, 0, 1, 5, -1, 0, 1, -1, 5, 0, 1},
                                 BufferUsage::kDynamic}}};
  const SetState count{
      {.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}}}};
  const std::unique_ptr<Replay> replay = SpiedDevice()->Load(frame);
  for (const Command& command : std::vector<Command>{
           count, Draw{.count = 3}, UpdateBuffer{BufferId{0}, 0, std::vector<float>(12)}}) {
    replay->Execute(command);
  }

  calls.clear();
  replay->Rewind();
  for (const Command& command : std::vector<Command>{Draw{.count = 3}, count, Draw{.count = 3}}) {
    replay->Execute(command);
  }

  EXPECT_THAT(replay->Read({"a", {.stencil = true}}).stencil.pixels, ElementsAre(0xa6));
  EXPECT_THAT(calls, Contains("CompileShader").Times(0));
}

auto ReplayReports(const std::string& cause) {
  return ThrowsMessage<std::runtime_error>(HasSubstr(cause));
}

TEST(GlDevice, AMissingStencilBufferIsReported) {
  const auto without_stencil = [](GLenum target, GLenum point, GLenum kind, GLuint name) {
    using Real = Spy<&Functions::FramebufferRenderbuffer, decltype(&glFramebufferRenderbuffer)>;
    if (point != GL_STENCIL_ATTACHMENT) Real::Call(target, point, kind, name);
  };
  EXPECT_THAT([&] { DeviceWith("glFramebufferRenderbuffer", without_stencil); },
              ReplayReports("the framebuffer has 0 stencil bits, not 8"));
}

TEST(GlDevice, AnIncompleteFramebufferIsReported) {
  const auto no_storage = [](GLenum, GLenum, GLsizei, GLsizei) {};
  EXPECT_THAT([&] { DeviceWith("glRenderbufferStorage", no_storage); },
              ReplayReports("is incomplete"));
}

TEST(GlDevice, AMissingFunctionIsReported) {
  EXPECT_THAT([] { SpiedDevice({{"glStencilOpSeparate", nullptr}}); },
              ReplayReports("OpenGL lacks glStencilOpSeparate"));
}

TEST(GlDevice, AnErrorIsReportedWithItsCommandAndTheDebugOutput) {
  const auto device = DeviceWith("glDrawArrays", [](GLenum mode, GLint first, GLsizei) {
    Spy<&Functions::DrawArrays, decltype(&glDrawArrays)>::Call(mode, first, -1);
  });
  EXPECT_THAT([&] { RunFrame(*device, TriangleFrame()); },
              AllOf(ReplayReports("commands[0]: OpenGL reports GL_INVALID_VALUE: "),
                    Reports("glDrawArrays")));
}

TEST(GlDevice, AShaderThatDoesNotCompileIsReported) {
  const auto device = DeviceWith("glCompileShader", [](GLuint) {});
  EXPECT_THAT([&] { RunFrame(*device, TriangleFrame()); },
              ReplayReports("a shader does not compile"));
}

// Mesa has no variable that hides some of its extensions, so these tests answer for it.
const char* claimed_version;
const char* claimed_extensions;

std::unique_ptr<Device> DeviceClaiming(const char* version, const char* extensions,
                                       Replacements replacements = {}) {
  claimed_version = version;
  claimed_extensions = extensions;
  replacements["glGetString"] = reinterpret_cast<Context::Address>(+[](GLenum name) {
    if (name == GL_VERSION) return reinterpret_cast<const GLubyte*>(claimed_version);
    if (name == GL_EXTENSIONS) return reinterpret_cast<const GLubyte*>(claimed_extensions);
    return Spy<&Functions::GetString, decltype(&glGetString)>::Call(name);
  });
  const bool es = std::string_view(version).starts_with("OpenGL ES");
  return SpiedDevice(replacements, es ? ClientApi::kOpenGlEs : ClientApi::kOpenGl);
}

std::unique_ptr<Device> BareEs2Device() {
  return DeviceClaiming("OpenGL ES 2.0", "GL_OES_packed_depth_stencil");
}

// Counts in the stencil buffer and adds its texture, twice, with a capture after each draw.
Frame TexturedFrame(const Texture& texture, Wrap wrap) {
  const State state{.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}},
                    .blend = Blend::kAdd,
                    .layout = {.stride = 8, .color = 4, .uv0 = 4},
                    .samplers = {Sampler{.wrap = wrap}},
                    .shader = Shader::kTexture};
  constexpr Planes kAll{.color = true, .depth = true, .stencil = true};
  return {.target = {2, 1},
          .buffers = {{std::vector<float>{-1, -1, 0, 1, 1,  1, 1, 1, 5, -1, 0, 1,
                                          1,  1,  1, 1, -1, 5, 0, 1, 1, 1,  1, 1}}},
          .textures = {texture},
          .commands = {Clear{.color = Float4{}, .depth = 1},
                       Clear{.stencil = 0x5a, .rect = Rect{1, 0, 1, 1}}, SetState{state},
                       Draw{.count = 3}, Capture{"first", kAll}, Draw{.count = 3},
                       Capture{"second", kAll}}};
}

Texture ThreeTexels() { return Texture::Filled(3, 1, {10, 20, 30, 40}); }

TEST(GlFloor, BareEs2ReportsOnlyWhatItHas) {
  using enum Capability;
  const DeviceInfo info = BareEs2Device()->Describe();
  EXPECT_TRUE(info.bit_planes);
  EXPECT_THAT(info.profile.capabilities,
              ElementsAre(kTwoSidedStencil, kPerFaceStencilValues, kScissor, kDepthBias, kD24S8,
                          kD16, kS8, kPasses, kOneAspect));
}

TEST(GlFloor, BitPlanesReadStencilAndLeaveContentsAndStateAlone) {
  const std::unique_ptr<Device> device = BareEs2Device();
  calls.clear();
  const Captures captures = RunFrame(*device, TexturedFrame(ThreeTexels(), Wrap::kClamp));
  EXPECT_THAT(captures[0].stencil.pixels, ElementsAre(0xa6, 0x5b));
  EXPECT_THAT(captures[1].stencil.pixels, ElementsAre(0xa7, 0x5c));
  EXPECT_EQ(captures[1].color, Texture::Filled(2, 1, {20, 40, 60, 80}));
  EXPECT_TRUE(captures[1].depth.empty());
  EXPECT_THAT(calls, AllOf(Contains("FramebufferTexture2D"), Not(Contains("ClearDepth"))));
}

TEST(GlFloor, ATextureThatBareEs2CannotRepeatIsReported) {
  EXPECT_THAT([] { RunFrame(*BareEs2Device(), TexturedFrame(ThreeTexels(), Wrap::kRepeat)); },
              ReplayReports("GL_OES_texture_npot"));
  EXPECT_NO_THROW(RunFrame(*BareEs2Device(), TexturedFrame(Texture::Filled(4, 1), Wrap::kRepeat)));
}

TEST(GlFloor, OpenGl21UsesTheExtFramebuffer) {
  const auto device = DeviceClaiming("2.1", "GL_EXT_framebuffer_object GL_EXT_packed_depth_stencil",
                                     {{"glBindFramebuffer", nullptr}, {"glClipControl", nullptr}});
  const Captures captures = RunFrame(*device, TexturedFrame(ThreeTexels(), Wrap::kRepeat));
  EXPECT_THAT(captures[1].stencil.pixels, ElementsAre(0xa7, 0x5c));
  EXPECT_THAT(captures[1].depth.pixels, ElementsAre(kMaxD24, kMaxD24));
}

// Mesa refuses separate buffers, as a device may (OpenGL ES 2.0, section 4.4.5).
TEST(GlFloor, WithoutAPackedFormatDepthAndStencilAreSeparate) {
  EXPECT_THAT([] { DeviceClaiming("OpenGL ES 2.0", "GL_OES_depth24"); },
              ReplayReports("d24s8 in separate buffers is incomplete: status 0x8cdd"));
}

std::unique_ptr<Device> DeviceThatReadsNoFloats(const char* extensions) {
  const auto read = [](GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                       void* pixels) {
    Spy<&Functions::ReadPixels, decltype(&glReadPixels)>::Call(
        x, y, width, height, format, type == GL_FLOAT ? GL_NONE : type, pixels);
  };
  return DeviceClaiming("OpenGL ES 3.0", extensions,
                        {{"glReadPixels", reinterpret_cast<Context::Address>(+read)}});
}

TEST(GlFloor, EsMayRefuseToReadFloatDepthUnlessAnExtensionPromisesIt) {
  Frame frame = TexturedFrame(ThreeTexels(), Wrap::kClamp);
  frame.target.depth_format = DepthFormat::kD32FS8;
  constexpr const char* kReadDepth = "GL_NV_read_depth GL_NV_read_depth_stencil";
  EXPECT_FALSE(RunFrame(*DeviceClaiming("OpenGL ES 3.0", kReadDepth), frame)[1].depth.empty());

  const auto refusing = DeviceThatReadsNoFloats(kReadDepth);
  EXPECT_THAT(refusing->Describe().profile.capabilities, Not(Contains(Capability::kDepthReadback)));
  const Captures captures = RunFrame(*refusing, frame);
  EXPECT_THAT(captures[1].stencil.pixels, ElementsAre(0xa7, 0x5c));
  EXPECT_TRUE(captures[1].depth.empty());

  const auto broken = DeviceThatReadsNoFloats(
      "GL_NV_read_depth GL_NV_read_depth_stencil GL_NV_depth_buffer_float2");
  EXPECT_THAT([&] { RunFrame(*broken, frame); }, ReplayReports("GL_INVALID_"));
}

template <GLint Bits>
Replacements DepthBits() {
  const auto query = [](GLenum name, GLint* value) {
    Spy<&Functions::GetIntegerv, decltype(&glGetIntegerv)>::Call(name, value);
    if (name == GL_DEPTH_BITS) *value = Bits;
  };
  return {{"glGetIntegerv", reinterpret_cast<Context::Address>(+query)}};
}

TEST(GlFloor, ADeviceWhoseD24S8IsDeeperIsJudgedWithFloatDepth) {
  const auto device = DeviceClaiming("OpenGL ES 3.0", "", DepthBits<32>());
  const DeviceProfile profile = device->Describe().profile;
  EXPECT_EQ(profile.depth_format, DepthFormat::kD32FS8);
  EXPECT_THAT(profile.capabilities, Not(Contains(Capability::kD24S8)));
  EXPECT_THAT(RunFrame(*device, TexturedFrame(ThreeTexels(), Wrap::kClamp))[1].stencil.pixels,
              ElementsAre(0xa7, 0x5c));

  EXPECT_THAT(
      [] { DeviceClaiming("OpenGL ES 2.0", "GL_OES_packed_depth_stencil", DepthBits<32>()); },
      ReplayReports("32 depth bits, not 24, and there is no float depth"));
  EXPECT_THAT([] { SpiedDevice(DepthBits<16>()); }, ReplayReports("16 depth bits, not 24"));
}

TEST(GlDevice, TheFlatAndTheExtrudingShaderHaveTheSameTextSoThatInvarianceBinds) {
  static std::vector<std::string> sources;
  const auto device = DeviceWith("glShaderSource", [](GLuint shader, GLsizei count,
                                                      const GLchar* const* text, const GLint*) {
    if (std::string_view(*text).find("gl_Position") != std::string_view::npos)
      sources.emplace_back(*text);
    Spy<&Functions::ShaderSource, decltype(&glShaderSource)>::Call(shader, count, text, nullptr);
  });
  Frame frame = TriangleFrame();
  frame.commands = {Draw{.count = 3}, SetState{{.shader = Shader::kExtrude}}, Draw{.count = 3}};
  sources.clear();
  RunFrame(*device, frame);
  ASSERT_EQ(sources.size(), 2);
  EXPECT_EQ(sources[0], sources[1]);
}

TEST(GlDevice, ABrokenStencilReadbackGivesWayToBitPlanes) {
  const auto device = DeviceWith("glReadPixels", [](GLint x, GLint y, GLsizei width, GLsizei height,
                                                    GLenum format, GLenum type, void* pixels) {
    if (format == GL_STENCIL_INDEX) return;
    Spy<&Functions::ReadPixels, decltype(&glReadPixels)>::Call(x, y, width, height, format, type,
                                                               pixels);
  });
  EXPECT_TRUE(device->Describe().bit_planes);
  EXPECT_THAT(RunFrame(*device, TexturedFrame(ThreeTexels(), Wrap::kClamp))[1].stencil.pixels,
              ElementsAre(0xa7, 0x5c));
  const Frame surface{
      .target = {1, 1},
      .commands = {Capture{"end", {.stencil = true}, false, SurfaceView{SurfaceId{0}, 1}}},
      .surfaces = {{.width = 4, .height = 2, .levels = 2}}};
  EXPECT_THAT(RunFrame(*device, surface)[0].stencil.pixels, ElementsAre(0xa5, 0xa5));
  EXPECT_FALSE(SpiedDevice()->Describe().bit_planes);
}

Calls CallsOfFrame(Device& device, const Frame& frame) {
  calls.clear();
  RunFrame(device, frame);
  return calls;
}

TEST(GlSession, AFrameMakesTheSameCallsWhateverCameBefore) {
  const auto device = SpiedDevice();
  const Frame frame = TexturedFrame(ThreeTexels(), Wrap::kClamp);
  EXPECT_THAT(CallsOfFrame(*device, frame), Contains("CompileShader"));
  const Calls kept = CallsOfFrame(*device, frame);
  EXPECT_THAT(kept, AllOf(Not(Contains("a new context")), Not(Contains("CompileShader")),
                          Contains("StencilMask"), Contains("DeleteTextures")));

  Frame other = frame;
  other.commands.emplace_back(
      SetState{{.cull = CullMode::kFront, .shader = Shader::kTexture, .color = {}}});
  RunFrame(*device, other);
  EXPECT_EQ(CallsOfFrame(*device, frame), kept);
}

TEST(GlSession, NothingIsKeptForInitialValuesAfterAFailureOrWhenAskedTo) {
  const auto device = BareEs2Device();
  const Frame plain = TexturedFrame(ThreeTexels(), Wrap::kClamp);
  EXPECT_THAT(CallsOfFrame(*device, TriangleFrame()), Contains("a new context"));
  EXPECT_THAT(CallsOfFrame(*device, plain), Not(Contains("a new context")));

  EXPECT_THROW(RunFrame(*device, TexturedFrame(ThreeTexels(), Wrap::kRepeat)), Unsupported);
  setenv("GNOMON_FRESH", "1", /*replace=*/1);
  EXPECT_THAT(CallsOfFrame(*device, plain), Contains("a new context"));
  unsetenv("GNOMON_FRESH");
  EXPECT_THAT(CallsOfFrame(*device, plain), Contains("a new context"));
}

TEST(GlSession, AResetMakesTheOnlyNewContextOfItsFrame) {
  const auto device = SpiedDevice();
  const Frame plain = TexturedFrame(ThreeTexels(), Wrap::kClamp);
  Frame reset = plain;
  reset.commands.insert(reset.commands.begin(), ResetDevice{});
  EXPECT_EQ(std::ranges::count(CallsOfFrame(*device, reset), "a new context"), 1);
  EXPECT_THAT(CallsOfFrame(*device, plain), Not(Contains("a new context")));
}

// No picture shows a discard or a barrier that was left out.
TEST(GlSurfaces, DiscardsAndBarriersReachOpenGl) {
  const auto device = SpiedDevice();
  Frame frame = TriangleFrame();
  const Attachment color{{kTargetColor}, LoadOp::kDiscard};
  const Attachment stencil{.read_only = true};
  frame.commands = {
      BeginPass{.color = color, .stencil = stencil},
      SetState{{.fetch = Fetch{}}},
      Draw{.count = 3},
      EndPass{},
      BeginPass{.depth = Attachment{.store = StoreOp::kDiscard}, .area = Rect{0, 0, 1, 1}},
      EndPass{},
      DiscardSurface{.planes = {.stencil = true}}};
  Calls made = CallsOfFrame(*device, frame);
  std::erase_if(made, [](const std::string& call) {
    return !call.starts_with("Invalidate") && call != "TextureBarrier" && call != "DrawArrays";
  });
  EXPECT_THAT(made, ElementsAre("InvalidateFramebuffer", "TextureBarrier", "DrawArrays",
                                "InvalidateSubFramebuffer", "InvalidateFramebuffer"));
}

// llvmpipe's shaders get some of these depths a step too high, which a judge's bounds may hide.
TEST(GlSurfaces, TheDepthOfASampleIsReadExactly) {
  Frame frame{.target = {16, 1}};
  for (int x = 0; x < frame.target.width; ++x) {
    frame.commands.emplace_back(
        Clear{.depth = static_cast<float>(x) / 15, .rect = Rect{x, 0, 1, 1}});
  }
  frame.commands.emplace_back(Capture{"end", {.depth = true}});
  const auto device = SpiedDevice();
  const Captures single = RunFrame(*device, frame);
  frame.target.samples = 4;
  EXPECT_EQ(RunFrame(*device, frame)[0].depth.pixels, single[0].depth.pixels);
}

}  // namespace
}  // namespace gnomon::gl
