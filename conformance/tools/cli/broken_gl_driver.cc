// For tests: the OSMesa driver with one bug between it and OpenGL, chosen by --device. The bugs
// share no code with conformance/cases/faults, so they test the cases and the diagnosis from
// outside.
#include <memory>
#include <string>

#include "conformance/tools/cli/broken_gl_hooks.h"
#include "drivers/common/driver_main.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/osmesa_context.h"

namespace gnomon::gl {
namespace {

Hooks HooksOf(const std::string& bug) {
  Bugs bugs;
  for (const auto some :
       {StateBugs, SampleBugs, AttachmentBugs, TransferBugs, ShaderBugs, WindowBugs, ContextBugs,
        CoarseDepthBugs, MemoryBugs, OpeningClearBugs, LostClearBugs, LoadStoreBugs, FastClearBugs,
        RegisterBugs, CullingBugs, StencilBlitBugs}) {
    bugs.merge(some());
  }
  Hooks hooks = bugs.at(bug);
  // Each frame ends with this call. A verdict must not depend on the frames before.
  hooks["glDeleteFramebuffers"] = Hook([](GLsizei count, const GLuint* names) {
    State().memory = {};
    REAL(glDeleteFramebuffers)(count, names);
  });
  return hooks;
}

class BrokenContext final : public Context {
 public:
  BrokenContext(const std::string& bug, const ContextRequest& request)
      : real_(NewOsMesaContext(request)), hooks_(HooksOf(bug)) {
    State() = {real_.get(), request};
  }

  Address GetProcAddress(const char* name) const override {
    return hooks_.contains(name) ? hooks_.at(name) : real_->GetProcAddress(name);
  }
  std::string Library() const override { return real_->Library(); }

 private:
  std::unique_ptr<Context> real_;
  Hooks hooks_;
};

}  // namespace
}  // namespace gnomon::gl

int main(int argc, char** argv) {
  return gnomon::DriverMain(argc, argv, [](const std::string& bug) {
    return gnomon::gl::OpenGlDevice([bug](const gnomon::gl::ContextRequest& request) {
      return std::make_unique<gnomon::gl::BrokenContext>(bug, request);
    });
  });
}
