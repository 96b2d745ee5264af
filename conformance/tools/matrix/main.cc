// `gnomon goldens check` with no more than it needs, as `./dev matrix` builds it many times. It
// takes one case at a time, so that each draw has all of GNOMON_THREADS.
#include <exception>
#include <iostream>
#include <string>

#include "conformance/cases/catalogue.h"
#include "conformance/run/goldens/golden_folder.h"
#include "reference/raster/environment.h"

namespace gnomon {
namespace {

bool MatchesGoldens(const std::filesystem::path& root) {
  const GoldenFolder goldens(root / "goldens");
  const std::vector<Case> cases = Catalogue(root / "conformance" / "scenes");
  std::size_t matching = 0;
  for (const Case& each : cases) {
    const std::optional<std::string> problem = goldens.Check(each.name, each.build());
    if (problem) std::cerr << each.name << ": " << *problem << '\n';
    matching += problem ? 0 : 1;
  }
  std::cout << matching << " of " << cases.size() << " match\n";
  return matching == cases.size();
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "Usage: gnomon-check-goldens SOURCE_FOLDER | --list-simd\n";
    return 2;
  }
  if (argv[1] != std::string("--list-simd")) return gnomon::MatchesGoldens(argv[1]) ? 0 : 1;
  for (const std::string& name : gnomon::SimdChoices()) std::cout << name << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
