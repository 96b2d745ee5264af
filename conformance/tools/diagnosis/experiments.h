// Variations of the smallest failing frame, and what the device made of each.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/tools/diagnosis/effect.h"
#include "conformance/tools/diagnosis/laboratory.h"

namespace gnomon {

// A knob at a step, or of the frame at step 0.
struct Site {
  const Knob* knob = nullptr;
  std::size_t step = 0;

  friend auto operator<=>(const Site&, const Site&) = default;
};

using Readings = std::map<Site, std::string>;

// One edit, at one step or at several.
struct Variation {
  const Knob* knob = nullptr;
  const KnobChange* change = nullptr;
  std::vector<std::size_t> steps{};
};

struct Experiment {
  // An inconclusive one could not be run or judged, or went wrong in another way.
  enum class Result : std::uint8_t { kFails, kPasses, kInconclusive };

  std::vector<Variation> variations{};
  Script script{};
  Frame frame{};
  Readings differences{};  // From the smallest frame.
  Result result = Result::kInconclusive;
  Captures actual{};
  std::optional<Examiner> examiner{};  // If it passes.
};

class Experiments {
 public:
  // `outcome` is that of the script's frame, and shows a problem.
  Experiments(const Laboratory& laboratory, Script smallest, Outcome outcome);

  const Laboratory& laboratory() const { return laboratory_; }
  const Script& smallest() const { return all_.front().script; }
  const Readings& readings() const { return readings_; }
  const Outcome& outcome() const { return outcome_; }

  // The smallest frame comes first. They stay where they are.
  const std::deque<Experiment>& all() const { return all_; }

  // Changes one thing at a time; `sparingly`, only a few of those that are as usual.
  void VaryEachKnob(bool sparingly);

  // None if the frame is invalid, unsupported, or one that has been tried.
  std::optional<Experiment> Prepare(std::vector<Variation> variations) const;

  // Returns those that were new.
  std::vector<const Experiment*> Run(std::vector<Experiment> experiments);

  // Makes it inconclusive.
  void SetAside(const Experiment& experiment);

 private:
  bool WasTried(const Frame& frame) const;
  std::vector<const Experiment*> RunEach(const std::vector<Variation>& variations);

  const Laboratory& laboratory_;
  Outcome outcome_;
  Readings readings_;
  std::deque<Experiment> all_;
};

}  // namespace gnomon
