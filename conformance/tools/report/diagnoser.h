#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "conformance/cases/catalogue.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

// Keeps the captures of a run's failures until it ends, and then adds the diagnosis to its report.
class Diagnoser {
 public:
  // Threads may call this at once.
  void Keep(const CaseResult& result, Captures captures);

  // `source_of` gives a result's case. Throws Interrupted, and then leaves the report as it was.
  void Diagnose(const std::function<Case(const CaseResult&)>& source_of, RunReport& report);

 private:
  std::mutex mutex_;
  std::map<std::string, Captures> captures_;
  std::size_t bytes_ = 0;
};

}  // namespace gnomon
