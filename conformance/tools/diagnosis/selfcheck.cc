#include "conformance/tools/diagnosis/selfcheck.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "conformance/judge/judge.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {

std::vector<std::vector<std::string>> CasesThatCatch(std::span<const Fault> faults,
                                                     std::span<const Case> cases) {
  std::vector<std::vector<bool>> caught(cases.size(), std::vector<bool>(faults.size()));
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t i) {
    const Frame frame = cases[i].build();
    const Examiner examiner(frame, LoosestProfile());
    for (std::size_t f = 0; f < faults.size(); ++f) {
      const Frame faulty = faults[f].rewrite(frame);
      caught[i][f] = faulty != frame && examiner.Fails(Rasterize(faulty));
    }
  });
  std::vector<std::vector<std::string>> names(faults.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (std::size_t f = 0; f < faults.size(); ++f) {
      if (caught[i][f]) names[f].push_back(cases[i].name);
    }
  }
  return names;
}

std::vector<Mutant> Survivors(std::vector<Mutant> mutants, std::span<const Case> cases) {
  for (const Case& each : cases) {
    if (mutants.empty()) break;
    const Frame frame = each.build();
    const Exposure exposure(frame);
    const auto exposed =
        std::ranges::partition(mutants, [&](const Mutant& m) { return !exposure.Exposes(m); });
    if (exposed.empty()) continue;
    const Examiner examiner(frame, LoosestProfile());
    std::vector<Mutant> tried(exposed.begin(), exposed.end());
    mutants.erase(exposed.begin(), exposed.end());
    std::vector<std::uint8_t> caught(tried.size());
    tbb::parallel_for(std::size_t{0}, tried.size(), [&](std::size_t i) {
      caught[i] =
          static_cast<std::uint8_t>(examiner.Fails(Rasterize(FaultOf(tried[i]).rewrite(frame))));
    });
    for (std::size_t i = 0; i < tried.size(); ++i) {
      if (caught[i] == 0) mutants.push_back(tried[i]);
    }
  }
  return mutants;
}

}  // namespace gnomon
