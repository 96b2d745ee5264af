#include "reference/raster/environment.h"

#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>

#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr const char* kPlain = "plain";

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// As they are before any is disabled.
const std::vector<std::int64_t>& Targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

void ChooseTarget(const std::string& name) {
  for (const std::int64_t target : Targets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::DisableTargets(~target);
    return;
  }
  std::string choices;
  for (const std::string& choice : SimdChoices()) choices += choice + ", ";
  throw InputError("GNOMON_SIMD must be one of " + choices + "not \"" + name + "\"");
}

int ThreadsOf(const std::string& text) {
  constexpr int kMaxThreads = 1024;
  if (text.empty()) return 0;
  int threads = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, threads).ptr != end || threads < 0 ||
      threads > kMaxThreads) {
    throw InputError("GNOMON_THREADS must be from 0 (one for each core) to " +
                     std::to_string(kMaxThreads) + ", not \"" + text + "\"");
  }
  return threads;
}

RasterEnvironment Apply() {
  const std::string simd = Variable("GNOMON_SIMD");
  const int threads = ThreadsOf(Variable("GNOMON_THREADS"));
  if (!simd.empty() && simd != kPlain) ChooseTarget(simd);
  if (threads > 0) {
    // This also lets oneTBB start more threads than there are cores.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  }
  return {simd == kPlain, threads};
}

}  // namespace

const RasterEnvironment& ApplyRasterEnvironment() {
  static const RasterEnvironment environment = Apply();
  return environment;
}

const std::vector<std::string>& SimdChoices() {
  static const std::vector<std::string> choices = [] {
    std::vector<std::string> names;
    for (const std::int64_t target : Targets()) names.emplace_back(hwy::TargetName(target));
    names.emplace_back(kPlain);
    return names;
  }();
  return choices;
}

}  // namespace gnomon
