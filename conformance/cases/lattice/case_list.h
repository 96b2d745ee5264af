#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "conformance/cases/case.h"
#include "reference/lattice/builder.h"

namespace gnomon {

struct TargetSize {
  int width = 64;
  int height = 64;
};

// Collects lattice cases. Each is a script for a FrameBuilder; a capture of all planes ends it.
class CaseList {
 public:
  using Script = std::function<void(FrameBuilder&)>;

  void Add(std::string name, std::string purpose, TargetSize size, Script script) {
    cases_.push_back({std::move(name), std::move(purpose), [size, script = std::move(script)] {
                        FrameBuilder builder(size.width, size.height);
                        script(builder);
                        return builder.Finish();
                      }});
  }
  void Add(std::string name, std::string purpose, Script script) {
    Add(std::move(name), std::move(purpose), {}, std::move(script));
  }

  Case& last() { return cases_.back(); }
  std::vector<Case> Take() { return std::move(cases_); }

 private:
  std::vector<Case> cases_;
};

// One for each file of cases.
void AddBufferCases(CaseList& list);
void AddClearCases(CaseList& list);
void AddDepthCases(CaseList& list);
void AddEngineCases(CaseList& list);
void AddFacingCases(CaseList& list);
void AddGeometryCases(CaseList& list);
void AddProbeCases(CaseList& list);
void AddReliedOnCases(CaseList& list);
void AddShadingCases(CaseList& list);
void AddStencilCases(CaseList& list);
void AddTieCases(CaseList& list);

}  // namespace gnomon
