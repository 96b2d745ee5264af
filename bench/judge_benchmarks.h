#pragma once

namespace gnomon {

// judge/world/gnomon, and judge/world/plain-draw to hold it against: all world cases, on one
// thread.
void RegisterJudgeBenchmarks();

}  // namespace gnomon
