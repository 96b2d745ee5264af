// Writes pair_rows.inc to standard output: a greedy covering array, in the manner of Cohen and
// others 1997, "The AETG System". Rows that need fewer capabilities come first, and cover all that
// they can, so that an old device is tested pairwise too.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "conformance/cases/probes/pair_coverage.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

struct Tier {
  const char* name;
  std::array<std::string_view, 5> adds;  // Settings that the tiers before it may not use.
  bool per_face_values = false;
};

constexpr std::array kTiers{
    Tier{"core", {}},
    Tier{"two_sided",
         {"stencil.two_sided=true", "scissor_test=true", "depth.bias_constant=-64",
          "depth.bias_slope=2", "index_buffer=3"}},
    Tier{"clamp", {"depth.clamp=true"}},
    Tier{"per_face", {}, true},
    Tier{"bounds", {"depth.bounds_test=true"}, true},
};

FieldSet FieldsStarting(std::initializer_list<std::string_view> starts) {
  FieldSet fields;
  for (Field field = 0; field < kFieldCount; ++field) {
    fields[field] = std::ranges::any_of(
        starts, [&](auto start) { return FieldName(field).starts_with(start); });
  }
  return fields;
}

// What several settings hide together. This only steers the search.
FieldSet Unlikely(const PairRow& row) {
  static const auto is = [](const char* text) {
    return &*std::ranges::find(Settings(), text, &Setting::text);
  };
  struct Rule {
    std::vector<const Setting*> when;
    FieldSet hidden;
  };
  static const FieldSet color =
      FieldsStarting({"color", "blend", "shader", "sampler", "layout.color", "layout.uv"});
  static const FieldSet depth =
      FieldsStarting({"depth.test", "depth.compare", "depth.write", "depth.bias", "depth.range"});
  static const Setting* stencil = is("stencil.test=true");
  static const Setting* front_never = is("stencil.front.compare=never");
  static const Setting* two_sided = is("stencil.two_sided=true");
  static const std::vector<Rule> rules{
      {{is("depth.test=true"), is("depth.compare=never")},
       color | FieldsStarting({"stencil.front.on_pass", "stencil.back.on_pass"})},
      {{stencil, front_never, is("stencil.two_sided=false")}, color | depth},
      {{stencil, front_never, is("cull=back")}, color | depth},
      {{stencil, two_sided, is("stencil.back.compare=never"), is("cull=front")}, color | depth},
      {{two_sided, is("cull=front")}, FieldsStarting({"stencil.front."})},
      {{is("cull=none"), is("stencil.two_sided=false")}, FieldsStarting({"front_face"})},
      {{is("cull=none"), is("stencil.test=false")}, FieldsStarting({"front_face"})},
      {{is("color_mask=none"), is("alpha.compare=always")},
       color & ~FieldsStarting({"color_mask"})},
      {{is("alpha.compare=less"), is("alpha.reference=0.2"), is("color=0.25,0.5,0.75,0.4"),
        is("shader=flat")},
       ~FieldsStarting({"alpha"})},
      {{is("alpha.compare=less"), is("alpha.reference=0.2"), is("color=0.25,0.5,0.75,0.4"),
        is("shader=extrude")},
       ~FieldsStarting({"alpha"})},
      {{is("alpha.compare=greater"), is("shader=flat")}, ~FieldsStarting({"alpha", "color"})},
      {{is("alpha.compare=greater"), is("shader=extrude")},
       ~FieldsStarting({"alpha", "color", "light"})},
  };
  FieldSet hidden;
  for (const Rule& rule : rules) {
    const auto holds = [&](const Setting* setting) {
      return &row.SettingOf(setting->field) == setting;
    };
    if (std::ranges::all_of(rule.when, holds)) hidden |= rule.hidden;
  }
  return hidden;
}

class Search {
 public:
  // Searches a copy, in which it strikes out what the tier cannot reach.
  Search(PairCoverage coverage, const SettingSet& allowed, bool per_face_values)
      : left_(std::move(coverage)), allowed_(allowed), per_face_values_(per_face_values) {
    const FieldSet hidden = AlwaysHidden();
    for (const Setting& setting : Settings()) {
      const bool reachable = allowed[setting.index] && !hidden[setting.field];
      left_.beside[setting.index] &= reachable ? allowed : SettingSet{};
      left_.apart[setting.field] &= hidden[setting.field] ? SettingSet{} : allowed;
      for (SettingSet& missing : left_.after_clear)
        missing[setting.index] = missing[setting.index] && reachable;
    }
  }

  // None when nothing more is found.
  std::optional<PairRow> NextRow() {
    std::optional<PairRow> best;
    Shown best_shown;
    std::size_t best_gain = 0;
    for (int tries = 0; tries < (best ? 24 : 300); ++tries) {
      const PairRow row = Propose(best || tries == 0 ? 3 : 1 + tries % 2);
      const Shown shown = left_.Examine(row);
      const std::size_t gain = left_.Gain(row, shown);
      if (gain <= best_gain) continue;
      best = row;
      best_shown = shown;
      best_gain = gain;
    }
    if (best) left_.Cover(*best, best_shown);
    return best;
  }

 private:
  FieldSet AlwaysHidden() const {
    FieldSet hidden;
    for (Field field = 0; field < kFieldCount; ++field) {
      FieldSet by_all = FieldSet().set();
      for (const Setting& setting : SettingsOf(field)) {
        if (allowed_[setting.index]) by_all &= setting.hides;
      }
      hidden |= by_all;
    }
    return hidden;
  }

  // Without values for each face, the back's follow the field that was just chosen, or the front's.
  void Choose(PairRow& row, Field field, std::size_t choice) const {
    static const std::array kShared{*FieldNamed("stencil.front.reference"),
                                    *FieldNamed("stencil.front.read_mask"),
                                    *FieldNamed("stencil.front.write_mask")};
    static const std::array kBack{*OnOtherFace(kShared[0]), *OnOtherFace(kShared[1]),
                                  *OnOtherFace(kShared[2])};
    static const Field kTwoSided = *FieldNamed("stencil.two_sided");
    row.choices[field] = static_cast<std::uint8_t>(choice);
    if (per_face_values_ || row.choices[kTwoSided] == 0) return;
    for (std::size_t i = 0; i < kShared.size(); ++i) {
      row.choices[kShared[i]] = row.choices[kBack[i]] =
          row.choices[field == kBack[i] ? field : kShared[i]];
    }
  }

  // The gain if the trusted fields all showed, unless hidden.
  std::size_t Hope(const PairRow& row, const FieldSet& trusted) const {
    Shown shown{.first = trusted & ~Unlikely(row)};
    for (Field field = 0; field < kFieldCount; ++field) shown.first &= ~row.SettingOf(field).hides;
    shown.after_whole_clear = shown.first;
    for (Field field = 0; field < kFieldCount; ++field) {
      shown.apart_from_other_face[field] =
          shown.first[field] && row.choices[field] != row.choices[others_[field]];
    }
    return left_.Gain(row, shown);
  }

  void Improve(PairRow& row, Field field, const FieldSet& trusted) {
    const std::span<const Setting> settings = SettingsOf(field);
    const auto start = static_cast<std::size_t>(random_.Int(0, 839));
    std::optional<std::size_t> best;
    const PairRow before = row;
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const std::size_t choice = (start + i) % settings.size();
      if (!allowed_[settings[choice].index]) continue;
      PairRow changed = before;
      Choose(changed, field, choice);
      const std::size_t hope = Hope(changed, trusted);
      if (best && hope <= *best) continue;
      best = hope;
      row = changed;
    }
  }

  // Starts at random and improves one field at a time. With fewer sweeps it also trusts fewer
  // fields, so that what cannot be reached does not draw every row to itself.
  PairRow Propose(int sweeps) {
    PairRow row{.whole_clear = static_cast<std::uint8_t>(random_.Int(0, kWholeClears - 1)),
                .clear_depth = static_cast<std::uint8_t>(random_.Int(0, 1))};
    FieldSet trusted;
    for (Field field = 0; field < kFieldCount; ++field) {
      Improve(row, field, {});
      trusted[field] = sweeps == 3 || random_.OneIn(2);
    }
    for (int step = 0; step < 100 * sweeps + 100; ++step) {
      Improve(row, random_.Int(0, kFieldCount - 1), trusted);
    }
    return row;
  }

  PairCoverage left_;
  SettingSet allowed_;
  bool per_face_values_;
  std::array<Field, kFieldCount> others_ = [] {
    std::array<Field, kFieldCount> others{};
    for (Field field = 0; field < kFieldCount; ++field)
      others[field] = OnOtherFace(field).value_or(field);
    return others;
  }();
  Random random_{1};
};

int Main() {
  fmt::print("// Written by make_pair_rows: see docs/architecture.md.\n");
  PairCoverage coverage;
  for (const auto* tier = kTiers.begin(); tier != kTiers.end(); ++tier) {
    SettingSet allowed;
    for (const Setting& setting : Settings()) {
      allowed[setting.index] = std::none_of(tier + 1, kTiers.end(), [&](const Tier& later) {
        return std::ranges::count(later.adds, setting.text) > 0;
      });
    }
    Search search(coverage, allowed, tier->per_face_values);
    while (const std::optional<PairRow> row = search.NextRow()) {
      coverage.Cover(*row, coverage.Examine(*row));
      fmt::print("{{\"{}\", \"{}\"}},\n", tier->name, row->Digits());
    }
    fmt::print(stderr, "{}: {} left\n", tier->name, coverage.Missing().size());
  }
  for (const std::string& missing : coverage.Missing())
    fmt::print(stderr, "not reached: {}\n", missing);
  return coverage.Missing().empty() ? 0 : 1;
}

}  // namespace
}  // namespace gnomon

int main() { return gnomon::Main(); }  // NOLINT(bugprone-exception-escape): a developer's tool.
