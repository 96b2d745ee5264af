// Prints the rows that pair_rows.inc lacks: a greedy covering array, in the manner of Cohen and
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

constexpr std::size_t kRowsInACase = 4;

struct Tier {
  std::string name;
  std::set<Capability> capabilities;
};

std::vector<Tier> Tiers() {
  using enum Capability;
  std::vector<Tier> tiers{{"core", {}}};
  const auto add = [&](std::string name, std::size_t base, std::set<Capability> more) {
    more.insert(tiers[base].capabilities.begin(), tiers[base].capabilities.end());
    tiers.push_back({std::move(name), std::move(more)});
  };
  add("two_sided", 0, {kTwoSidedStencil, kScissor, kDepthBias, kIndex32});
  add("clamp", 1, {kDepthClamp});
  add("per_face", 2, {kPerFaceStencilValues});
  add("bounds", 3, {kDepthBounds});
  // Any other capability that a field needs meets the common ones first, and then all.
  std::set<Capability> later;
  for (const Field field : kFields) {
    const std::optional<Capability> needs = DescriptorOf(field).needs;
    if (!needs || tiers[4].capabilities.contains(*needs)) continue;
    add(std::string(NameOf(*needs)), 2, {*needs});
    later.insert(*needs);
  }
  add("all", 4, later);
  return tiers;
}

SettingSet AllowedWith(const std::set<Capability>& capabilities) {
  SettingSet allowed;
  for (const Setting& setting : Settings()) {
    std::optional<Capability> needs = DescriptorOf(setting.field).needs;
    if (setting.text == "index_buffer=3") needs = Capability::kIndex32;  // A probe's wide indices.
    allowed[setting.index] = !needs || setting.holder == State{} || capabilities.contains(*needs);
  }
  return allowed;
}

FieldSet FieldsStarting(std::initializer_list<std::string_view> starts) {
  FieldSet fields;
  for (const Field field : kFields) {
    fields[field] = std::ranges::any_of(
        starts, [&](auto start) { return FieldName(field).starts_with(start); });
  }
  return fields;
}

// What several settings hide together. This only steers the search.
FieldSet Unlikely(const PairRow& row) {
  static const auto is = [](const char* text) { return SettingsNamed(text).front(); };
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
    if (left_.Missing().empty()) return std::nullopt;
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
    for (const Field field : kFields) {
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
    for (const Field field : kFields) shown.first &= ~row.SettingOf(field).hides;
    shown.after_whole_clear = shown.first;
    for (const Field field : kFields) {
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
    for (const Field field : kFields) {
      Improve(row, field, {});
      trusted[field] = sweeps == 3 || random_.OneIn(2);
    }
    for (int step = 0; step < 100 * sweeps + 100; ++step) {
      Improve(row, random_.Pick(kFields), trusted);
    }
    return row;
  }

  PairCoverage left_;
  SettingSet allowed_;
  bool per_face_values_;
  std::array<Field, kFieldCount> others_ = [] {
    std::array<Field, kFieldCount> others{};
    for (const Field field : kFields) others[field] = OnOtherFace(field).value_or(field);
    return others;
  }();
  Random random_{1};
};

void PrintRow(std::string_view tier, std::size_t number, const PairRow& row) {
  std::string digits;
  for (const std::uint8_t choice : row.choices) digits += kChoiceDigits[choice];
  fmt::print("{{\"{}.{:02}\", \"{}{}{}\"}},\n", tier, number, digits, row.whole_clear,
             row.clear_depth);
}

int Main() {
  PairCoverage coverage;
  std::map<std::string, std::size_t> cases_in_tier;
  for (const auto& [name, rows] : StoredRows()) {
    ++cases_in_tier[std::string(name.substr(0, name.find('.')))];
    for (const PairRow& row : rows) coverage.Cover(row, coverage.Examine(row));
  }
  if (coverage.Missing().empty()) return 0;

  std::string fields;
  for (const Field field : kFields) fields += fmt::format(" {}", FieldName(field));
  fmt::print("{{\"fields\", \"{}\"}},\n", fields.substr(1));
  for (const Tier& tier : Tiers()) {
    const std::set<Capability>& capabilities = tier.capabilities;
    Search search(coverage, AllowedWith(capabilities),
                  capabilities.contains(Capability::kPerFaceStencilValues));
    for (std::size_t count = 0; const std::optional<PairRow> row = search.NextRow(); ++count) {
      coverage.Cover(*row, coverage.Examine(*row));
      PrintRow(tier.name, cases_in_tier[tier.name] + count / kRowsInACase, *row);
    }
  }
  for (const std::string& missing : coverage.Missing())
    fmt::print(stderr, "not reached: {}\n", missing);
  return coverage.Missing().empty() ? 0 : 1;
}

}  // namespace
}  // namespace gnomon

int main() { return gnomon::Main(); }  // NOLINT(bugprone-exception-escape): a developer's tool.
