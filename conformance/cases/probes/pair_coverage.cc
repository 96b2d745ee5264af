#include "conformance/cases/probes/pair_coverage.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/cases/probes/pair_row.h"
#include "conformance/judge/judge.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

SettingSet SettingsOfRow(const PairRow& row) {
  SettingSet settings;
  for (const Field field : kFields) settings.set(row.SettingOf(field).index);
  return settings;
}

// A row's frame, cut short after one of its probes.
class Trial {
 public:
  Trial(FrameBuilder b, std::size_t draw, const State& state)
      : frame_(CutAfter(std::move(b), draw)),
        draw_(draw),
        examiner_(frame_, LoosestProfile()),
        state_(state) {}

  // Whether the judge fails the frame when the probe takes the field from `other`.
  bool Notices(Field field, const State& other) const {
    State wrong = state_;
    CopyField(field, other, wrong);
    Frame frame = frame_;
    frame.commands.insert(frame.commands.begin() + static_cast<std::ptrdiff_t>(draw_),
                          SetState{wrong});
    DropInvalidDraws(frame);
    return examiner_.Fails(Rasterize(frame));
  }

  bool Shows(const Setting& setting) const {
    const Field field = setting.field;
    std::vector<State> others{State{}, BackgroundState()};
    if (!Differences(others[0], others[1])[field]) others.pop_back();
    std::erase_if(others, [&](const State& other) { return !Differences(other, state_)[field]; });
    if (!others.empty()) {
      return std::ranges::all_of(others, [&](const State& other) { return Notices(field, other); });
    }
    return std::ranges::any_of(SettingsOf(field), [&](const Setting& other) {
      return other.index != setting.index && Notices(field, other.holder);
    });
  }

 private:
  static Frame CutAfter(FrameBuilder b, std::size_t draw) {
    Frame frame = b.Finish();
    frame.commands.erase(frame.commands.begin() + static_cast<std::ptrdiff_t>(draw) + 1,
                         frame.commands.end() - frame.target.samples);
    return frame;
  }

  Frame frame_;
  std::size_t draw_;
  Examiner examiner_;
  State state_;
};

// With no vertex at w = 0, the extruding shader is the flat one.
bool SameAsDefault(const Setting& setting, const Setting& beside) {
  return setting.text == "shader=extrude" && beside.text == "layout.position_size=3";
}

}  // namespace

PairCoverage::PairCoverage() : beside(Settings().size()) {
  for (const Setting& setting : Settings()) {
    // The older rows have a later field's default, but no samples that could show it.
    if (!kVersion1Fields[setting.field] && setting.holder == State{}) continue;
    for (SettingSet& missing : after_clear) missing.set(setting.index);
    for (const Setting& other : Settings()) {
      if (other.field == setting.field || other.hides[setting.field]) continue;
      beside[setting.index][other.index] = !SameAsDefault(setting, other);
      apart[setting.field][other.index] = OnOtherFace(setting.field).has_value();
    }
  }
}

Shown PairCoverage::Examine(const PairRow& row) const {
  FrameBuilder b(kProbeTargetSide, kProbeTargetSide);
  PrepareProbes(b);
  ProvideFor(b, row.ToState());
  const RowDraws draws = DrawRow(b, row);
  if (FreePixelShare(Permit(FrameBuilder(b).Finish(), LoosestProfile())) > 0) return {};

  const State state = row.ToState();
  State swapped = state;
  std::swap(swapped.stencil.front, swapped.stencil.back);
  const SettingSet settings = SettingsOfRow(row);
  const FieldSet hidden = HiddenBy(settings);
  const Trial first(b, draws.first, state);
  const Trial cleared(b, draws.after_whole_clear, state);
  std::array<std::array<bool, 3>, kFieldCount> found{};
  tbb::parallel_for_each(kFields, [&](Field field) {
    if (hidden[field]) return;
    const Setting& setting = row.SettingOf(field);
    found[field] = {(beside[setting.index] & settings).any() && first.Shows(setting),
                    after_clear[row.whole_clear][setting.index] && cleared.Shows(setting),
                    (apart[field] & settings).any() && first.Notices(field, swapped)};
  });
  Shown shown;
  for (const Field field : kFields) {
    shown.first[field] = found[field][0];
    shown.after_whole_clear[field] = found[field][1];
    shown.apart_from_other_face[field] = found[field][2];
  }
  return shown;
}

std::size_t PairCoverage::Gain(const PairRow& row, const Shown& shown) const {
  const SettingSet settings = SettingsOfRow(row);
  std::size_t gain = 0;
  for (const Field field : kFields) {
    const std::size_t index = row.SettingOf(field).index;
    if (shown.first[field]) gain += (beside[index] & settings).count();
    if (shown.after_whole_clear[field] && after_clear[row.whole_clear][index]) ++gain;
    if (shown.apart_from_other_face[field]) gain += (apart[field] & settings).count();
  }
  return gain;
}

void PairCoverage::Cover(const PairRow& row, const Shown& shown) {
  const SettingSet settings = SettingsOfRow(row);
  for (const Field field : kFields) {
    const std::size_t index = row.SettingOf(field).index;
    if (shown.first[field]) beside[index] &= ~settings;
    if (shown.after_whole_clear[field]) after_clear[row.whole_clear].reset(index);
    if (shown.apart_from_other_face[field]) apart[field] &= ~settings;
  }
}

std::vector<std::string> PairCoverage::Missing() const {
  std::vector<std::string> missing;
  for (const Setting& setting : Settings()) {
    for (const Setting& other : Settings()) {
      if (beside[other.index][setting.index])
        missing.push_back(other.text + " beside " + setting.text);
    }
    for (int clear = 0; clear < kWholeClears; ++clear) {
      if (after_clear[clear][setting.index])
        missing.push_back(fmt::format("{} after clear {}", setting.text, clear));
    }
    for (const Field field : kFields) {
      if (apart[field][setting.index]) {
        missing.push_back(
            fmt::format("{} apart from the other face beside {}", FieldName(field), setting.text));
      }
    }
  }
  return missing;
}

}  // namespace gnomon
