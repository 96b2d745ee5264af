#include "drivers/gl/record/recorder.h"

#include <type_traits>
#include <utility>

#include "drivers/gl/functions.h"
#include "drivers/gl/record/plain_glsl.h"

namespace gnomon::gl {
namespace {

// A function pointer has no room for these, and only one context exists at a time.
struct Tapped {
  Context::Address real = nullptr;
  std::string name{};
};
std::array<Tapped, kSignatures.size()> tapped;
Transcript* listener = nullptr;

template <class Value>
Argument ArgumentOf(Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    return {.pointer = static_cast<const void*>(value)};
  } else {
    return {.number = static_cast<double>(value)};
  }
}

template <std::size_t Index, class Function>
struct Tap;

template <std::size_t Index, class Result, class... Parameters>
struct Tap<Index, Result(APIENTRY*)(Parameters...)> {
  static_assert(kSignatures.at(Index).arguments.size() == sizeof...(Parameters),
                "each function needs a row in signatures.h, with a letter for each argument");

  static Result APIENTRY Pass(Parameters... values) {
    const auto real = reinterpret_cast<decltype(&Pass)>(tapped[Index].real);
    const auto note = [&](const Argument& result) {
      listener->Note({kSignatures[Index], tapped[Index].name, {ArgumentOf(values)...}, result});
    };
    if constexpr (std::is_void_v<Result>) {
      if (kSignatures[Index].kind != CallKind::kWork ||
          listener->request().mode != RecordMode::kDry) {
        real(values...);
      }
      note({});
    } else {
      const Result result = real(values...);
      note(ArgumentOf(result));
      return result;
    }
  }
};

// The device compiles the very text that the program will show.
void APIENTRY PassPlainSource(GLuint shader, GLsizei /*count*/, const GLchar* const* source,
                              const GLint* /*lengths*/) {
  const std::string plain = PlainGlsl(*source, listener->is_es());
  const GLchar* text = plain.c_str();
  Tap<SignatureIndex("ShaderSource"), decltype(&glShaderSource)>::Pass(shader, 1, &text, nullptr);
}

template <std::size_t Index, class Function>
Context::Address TapOf() {
  if constexpr (kSignatures.at(Index).kind == CallKind::kIgnored) {
    return nullptr;
  } else {
    return reinterpret_cast<Context::Address>(&Tap<Index, Function>::Pass);
  }
}

// In the order of the signatures.
std::array<Context::Address, kSignatures.size()> AllTaps() {
  std::array<Context::Address, kSignatures.size()> taps{};
#define GNOMON_GL_TAP(name) \
  taps[SignatureIndex(#name)] = TapOf<SignatureIndex(#name), decltype(Functions::name)>();
  GNOMON_GL_DECLARED_FUNCTIONS(GNOMON_GL_TAP)
  GNOMON_GL_TAP(FramebufferTexture2DMultisampleEXT)
#undef GNOMON_GL_TAP
  return taps;
}

std::size_t IndexOfLoaded(std::string_view name) {
  name.remove_prefix(2);
  if (name == "DiscardFramebufferEXT") name = "InvalidateFramebuffer";
  for (const std::string_view suffix : {"", "EXT", "KHR", "NV", "OES"}) {
    if (!name.ends_with(suffix)) continue;
    const std::size_t index = SignatureIndex(name.substr(0, name.size() - suffix.size()));
    if (index < kSignatures.size()) return index;
  }
  throw std::logic_error("no signature for gl" + std::string(name));
}

class RecordingContext final : public Context {
 public:
  explicit RecordingContext(std::unique_ptr<Context> real) : real_(std::move(real)) {}

  Address GetProcAddress(const char* name) const override {
    const Address real = real_->GetProcAddress(name);
    const std::size_t index = IndexOfLoaded(name);
    if (real == nullptr || taps_[index] == nullptr) return real;
    tapped[index] = {real, name};
    if (index == SignatureIndex("ShaderSource") && listener->request().mode != RecordMode::kWhole) {
      return reinterpret_cast<Address>(&PassPlainSource);
    }
    return taps_[index];
  }

  std::string Library() const override { return real_->Library(); }

  void Swap() override {
    real_->Swap();
    listener->NoteSwap();
  }

 private:
  std::unique_ptr<Context> real_;
  std::array<Address, kSignatures.size()> taps_ = AllTaps();
};

}  // namespace

ContextFactory RecordingContexts(ContextFactory real, Transcript& transcript) {
  return [real = std::move(real), &transcript](const ContextRequest& request) {
    listener = &transcript;
    transcript.NoteContext(request);
    return std::make_unique<RecordingContext>(real(request));
  };
}

}  // namespace gnomon::gl
