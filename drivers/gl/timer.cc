#include "drivers/gl/timer.h"

namespace gnomon::gl {
namespace {

constexpr GLenum kGpuDisjoint = 0x8fbb;  // Of EXT_disjoint_timer_query. Reading clears it.

class ElapsedTime final : public TimerQuery {
 public:
  explicit ElapsedTime(const Functions& gl) : gl_(gl) { gl_.GenQueries(1, &query_); }

  void Start() override {
    WasDisjoint();
    gl_.BeginQuery(GL_TIME_ELAPSED, query_);
  }

  std::optional<double> StopSeconds() override {
    gl_.EndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    gl_.GetQueryObjectui64v(query_, GL_QUERY_RESULT, &nanoseconds);
    if (WasDisjoint()) return std::nullopt;
    return static_cast<double>(nanoseconds) * 1e-9;
  }

 private:
  bool WasDisjoint() { return gl_.features.es && IntegerOf(gl_, kGpuDisjoint) != 0; }

  const Functions& gl_;
  GLuint query_ = 0;
};

}  // namespace

std::unique_ptr<TimerQuery> NewTimer(const Functions& gl) {
  return gl.features.timer_suffix ? std::make_unique<ElapsedTime>(gl) : nullptr;
}

}  // namespace gnomon::gl
