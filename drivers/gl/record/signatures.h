// What the arguments of each function in functions.h mean, so that a call can be written as C.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace gnomon::gl {

enum class CallKind : std::uint8_t {
  kPlain,
  kWork,     // It touches pixels, so a dry recording holds it back.
  kShader,   // A step in building a program.
  kQuery,    // Its answer may be something that the program must require of a device.
  kIgnored,  // It cannot change a pixel that is read.
};

// A letter for each argument:
//   i  a number         z  a side of an image     b  a boolean         x  a bit mask
//   e  an enumerator    n  one whose 0 is NONE    t  a texture parameter's value
//   m  buffer bits      a  access bits            o  an offset         U  a uniform's location
//   B, F, P, R, T  the name of a buffer, framebuffer, program, renderbuffer or texture
//   V  that of a vertex array    I  that of an image, whose target follows
// and for what a pointer leads to:
//   v  4 floats    w  4 integers    M  16 floats    c  a clear value    s  a stencil value
//   E  enumerators and d  bytes, after their count     p  pixels, after their format and type
//   g  a new name      r  room for pixels              ?  something else
struct Signature {
  std::string_view name;  // Without gl, and without a suffix that depends on the context.
  std::string_view arguments;
  CallKind kind = CallKind::kPlain;
};

// clang-format off
inline constexpr auto kSignatures = [] {
  using enum CallKind;
  return std::to_array<Signature>({
    {"ActiveTexture", "e"}, {"BindBuffer", "eB"}, {"BindFramebuffer", "eF"},
    {"BindRenderbuffer", "eR"}, {"BindTexture", "eT"}, {"BindVertexArray", "V"},
    {"BlendFunc", "ee"}, {"BufferData", "eide"}, {"BufferSubData", "eiid"}, {"ClearColor", "iiii"},
    {"ClearDepth", "i"}, {"ClearDepthf", "i"}, {"ClearStencil", "i"}, {"ClipControl", "ee"},
    {"ColorMask", "bbbb"}, {"CullFace", "e"}, {"DepthBoundsEXT", "ii"}, {"DepthFunc", "e"},
    {"DepthMask", "b"}, {"DepthRange", "ii"}, {"DepthRangef", "ii"}, {"Disable", "e"},
    {"DisableVertexAttribArray", "i"}, {"DrawBuffer", "n"}, {"Enable", "e"},
    {"EnableVertexAttribArray", "i"}, {"Finish", ""}, {"FramebufferRenderbuffer", "eeeR"},
    {"FramebufferTexture2D", "eeeTi"}, {"FramebufferTexture2DMultisampleEXT", "eeeTii"},
    {"FramebufferTextureLayer", "eeTii"}, {"FramebufferTextureMultiviewOVR", "eeTiii"},
    {"FrontFace", "e"}, {"GenBuffers", "ig"}, {"GenFramebuffers", "ig"},
    {"GenRenderbuffers", "ig"}, {"GenTextures", "ig"}, {"GenVertexArrays", "ig"},
    {"MapBufferRange", "eiia"}, {"PixelStorei", "ei"}, {"PolygonOffset", "ii"}, {"ReadBuffer", "n"},
    {"RenderbufferStorage", "eeii"}, {"RenderbufferStorageMultisample", "eieii"},
    {"SampleMaski", "ix"}, {"Scissor", "iiii"}, {"StencilFunc", "eix"},
    {"StencilFuncSeparate", "eeix"}, {"StencilMask", "x"}, {"StencilMaskSeparate", "ex"},
    {"StencilOp", "eee"}, {"StencilOpSeparate", "eeee"}, {"TexImage2D", "eiezzieep"},
    {"TexParameteri", "eet"}, {"TexStorage2D", "eieii"}, {"TexStorage2DMultisample", "eieiib"},
    {"TexStorage3D", "eieiii"}, {"TexStorage3DMultisample", "eieiiib"}, {"TextureBarrier", ""},
    {"Uniform1f", "Ui"}, {"Uniform1i", "Ui"}, {"Uniform4fv", "Uiv"}, {"Uniform4iv", "Uiw"},
    {"UniformMatrix4fv", "UibM"}, {"UnmapBuffer", "e"}, {"UseProgram", "P"},
    {"VertexAttribPointer", "iiebio"}, {"Viewport", "iiii"},

    {"BlitFramebuffer", "iiiiiiiime", kWork}, {"Clear", "m", kWork},
    {"ClearBufferfi", "eiii", kWork}, {"ClearBufferfv", "eic", kWork},
    {"ClearBufferiv", "eis", kWork}, {"CopyImageSubData", "IeiiiiIeiiiiiii", kWork},
    {"DrawArrays", "eii", kWork}, {"DrawElements", "eieo", kWork}, {"GetTexImage", "eieer", kWork},
    {"InvalidateFramebuffer", "eiE", kWork}, {"InvalidateSubFramebuffer", "eiEiiii", kWork},
    {"ReadPixels", "iiiieer", kWork}, {"TexSubImage2D", "eiiizzeep", kWork},
    {"TexSubImage3D", "eiiiizzzeep", kWork},

    {"AttachShader", "Pi", kShader}, {"BindAttribLocation", "Pi?", kShader},
    {"CompileShader", "i", kShader}, {"CreateProgram", "", kShader}, {"CreateShader", "e", kShader},
    {"GetUniformLocation", "P?", kShader}, {"LinkProgram", "P", kShader},
    {"ShaderSource", "ii??", kShader},

    {"CheckFramebufferStatus", "e", kQuery}, {"GetIntegerv", "e?", kQuery},
    {"GetMultisamplefv", "ei?", kQuery},

    {"BeginQuery", "??", kIgnored}, {"DebugMessageControl", "??????", kIgnored},
    {"DeleteBuffers", "??", kIgnored}, {"DeleteFramebuffers", "??", kIgnored},
    {"DeleteQueries", "??", kIgnored}, {"DeleteRenderbuffers", "??", kIgnored},
    {"DeleteTextures", "??", kIgnored}, {"EndQuery", "?", kIgnored}, {"GenQueries", "??", kIgnored},
    {"GetDebugMessageLog", "????????", kIgnored}, {"GetError", "", kIgnored},
    {"GetFramebufferAttachmentParameteriv", "????", kIgnored},
    {"GetInternalformativ", "?????", kIgnored}, {"GetProgramInfoLog", "????", kIgnored},
    {"GetProgramiv", "???", kIgnored}, {"GetQueryObjectui64v", "???", kIgnored},
    {"GetShaderInfoLog", "????", kIgnored}, {"GetShaderiv", "???", kIgnored},
    {"GetString", "?", kIgnored}, {"GetStringi", "??", kIgnored},
  });
}();
// clang-format on

// Past the end for a function that has no row.
constexpr std::size_t SignatureIndex(std::string_view name) {
  return std::ranges::find(kSignatures, name, &Signature::name) - kSignatures.begin();
}

}  // namespace gnomon::gl
