// One row of the covering array behind the pairwise cases.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "conformance/cases/settings/settings.h"
#include "reference/lattice/builder.h"

namespace gnomon {

// A probe is one draw whose result shows as much of the state as any draw's can. Its tile has 16
// stencil values from left to right. From top to bottom it has strips of both windings that are
// nearer than, equal to and farther than the stored depth, in each way that shading can differ.

inline constexpr int kProbeTargetSide = 128;
inline constexpr int kProbeTiles = 8;

// Clear of the tiles, for clears that only interrupt.
inline constexpr Rect kSpareRect{5, 91, 22, 19};

// Adds the buffers and textures that settings name. The builder is new.
void PrepareProbes(FrameBuilder& b);

// Gives the target the samples that a probe needs to show the state.
void ProvideFor(FrameBuilder& b, const State& state);

// Rewrites a buffer that no draw reads.
UpdateBuffer SpareUpdate();

// The state of the first and the last draw of LayBackground.
State BackgroundState();

// Readies the first tiles, each for a probe with its state.
void LayBackground(FrameBuilder& b, std::span<const State> states);

// Stores a probe for the builder's state.
Draw StoreProbe(FrameBuilder& b, int tile);

// Shows in the colour where probes wrote depth.
void RevealProbeDepth(FrameBuilder& b);

// The subsets of colour, depth and stencil that a whole clear may have.
inline constexpr int kWholeClears = 7;

struct PairRow {
  std::array<std::uint8_t, kFieldCount> choices{};  // For each field, a place in SettingsOf.
  std::uint8_t whole_clear = 0;
  std::uint8_t clear_depth = 0;  // 0 is before the probe and 1 behind it.

  const Setting& SettingOf(Field field) const { return SettingsOf(field)[choices[field]]; }
  State ToState() const;
};

// Where a row's two kinds of probe are among the frame's commands.
struct RowDraws {
  std::size_t after_whole_clear = 0;
  std::size_t first = 0;  // Straight after the background. Clears and breaks part the later ones.
};

// Draws the row's probes. The builder has been through PrepareProbes.
RowDraws DrawRow(FrameBuilder& b, const PairRow& row);

// A state in which a probe shows the field, and which needs no capability that the field does not.
State StateShowing(Field field);

// The rows that make_pair_rows wrote, by their case's name: a tier of capabilities and a number.
std::map<std::string_view, std::vector<PairRow>> StoredRows();

// A row's choices, as pair_rows.inc has them.
inline constexpr std::string_view kChoiceDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

}  // namespace gnomon
