#include "conformance/cases/catalogue.h"

#include <algorithm>
#include <iterator>

#include "conformance/cases/lattice/case_list.h"
#include "conformance/cases/world_cases.h"

namespace gnomon {

std::vector<Case> LatticeCases() {
  CaseList list;
  for (const auto add : {AddBufferCases, AddClearCases, AddDepthCases, AddEngineCases,
                         AddFacingCases, AddGeometryCases, AddProbeCases, AddReliedOnCases,
                         AddShadingCases, AddStencilCases, AddTieCases}) {
    add(list);
  }
  return list.Take();
}

std::vector<Case> Catalogue(const std::filesystem::path& scenes) {
  std::vector<Case> cases = LatticeCases();
  std::ranges::move(WorldCases(scenes), std::back_inserter(cases));
  std::ranges::move(NoStencilCases(scenes), std::back_inserter(cases));
  for (Case& each : cases) each.origin = Origin::kCatalogue;
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

}  // namespace gnomon
