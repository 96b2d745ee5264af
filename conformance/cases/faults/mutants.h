// Faults made by rule: each field of State goes wrong in each way, always or under one setting.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/settings/settings.h"

namespace gnomon {

enum class Mutation : std::uint8_t {
  kIgnored,
  kStuck,
  kLate,
  kOtherFace,
  kResetByClear,
  kResetByBreak
};
constexpr auto NamesOf(Mutation /*tag*/) {
  return Names("ignored", "stuck", "late", "other_face", "reset_by_clear", "reset_by_break");
}
inline constexpr std::size_t kMutationCount = NamesOf(Mutation{}).size();

struct Mutant {
  Mutation mutation = Mutation::kIgnored;
  Field field{};
  const Setting* condition = nullptr;  // Of another field, as it was asked for at the draw.
};

// Those whose condition hides their field can change no result, and are left out.
std::vector<Mutant> Mutants();

// Its name is MUTATION:FIELD or MUTATION:FIELD@SETTING.
Fault FaultOf(const Mutant& mutant);
std::optional<Mutant> MutantNamed(std::string_view name);

// Follows a frame, and gives the state that a device would hold if every field had one mutation.
class WrongStates {
 public:
  void Take(const Command& command);

  // For the draw that was taken last.
  const State& Under(Mutation mutation) const { return wrong_[static_cast<std::size_t>(mutation)]; }
  const State& asked() const { return asked_; }

 private:
  State& Wrong(Mutation mutation) { return wrong_[static_cast<std::size_t>(mutation)]; }

  State asked_;
  std::optional<State> last_drawn_;
  std::array<State, kMutationCount> wrong_{};
};

// Which mutants a frame could catch: those that alter a field, in a draw that does not hide it.
class Exposure {
 public:
  explicit Exposure(const Frame& frame);

  bool Exposes(const Mutant& mutant) const {
    const SettingSet& under = under_[static_cast<std::size_t>(mutant.mutation)][mutant.field];
    return mutant.condition ? under[mutant.condition->index] : under.any();
  }

 private:
  std::array<std::array<SettingSet, kFieldCount>, kMutationCount> under_{};
};

// For each mutant, the place of the first that rewrites the frame as it does. Many conditions pick
// the same draws.
std::vector<std::size_t> FirstAlike(const Frame& frame, std::span<const Mutant> mutants);

}  // namespace gnomon
