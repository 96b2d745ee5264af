#include "conformance/cases/fields/settings.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gnomon {
namespace {

constexpr StencilFace kFirstFace{.reference = 0x95};
constexpr StencilFace kSecondFace{.reference = 0x6a, .read_mask = 0x0f, .write_mask = 0xe7};

// The values of the fields that are not enumerated. Every combination of them is a valid state.
constexpr State kFirst{.stencil = {.front = kFirstFace, .back = kFirstFace},
                       .scissor = {0, 19, 128, 61},
                       .alpha = {Compare::kAlways, 0.2F},
                       .layout = {.stride = 24, .color = 8, .uv0 = 16, .uv1 = 20},
                       .color = {0.25F, 0.5F, 0.75F, 0.4F},
                       .light = {-1, 0, 0, 0}};
constexpr State kSecond{.depth = {.bias_constant = -64,
                                  .bias_slope = 2,
                                  .bounds_min = 0.35F,
                                  .bounds_max = 0.65F,
                                  .range_min = 0.125F,
                                  .range_max = 0.875F},
                        .stencil = {.front = kSecondFace, .back = kSecondFace},
                        .viewport = Rect{0, 16, 128, 64},
                        .scissor = {0, 16, 128, 59},
                        .alpha = {Compare::kLess, 0.6F},
                        .color_mask = ColorMask::kNone,
                        .vertex_buffer = 1,
                        .index_buffer = 2,
                        .layout = {26, 4, 3, 12, 18, 22},
                        .samplers = {Sampler{1}, Sampler{1}},
                        .matrix = {-0.5F, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                        .color = {0.625F, 0.125F, 0.25F, 0.1F},
                        .light = {1, 1, 0, 1}};
constexpr State kThird = [] {
  State state = kSecond;
  state.alpha.compare = Compare::kGreater;
  state.color_mask = static_cast<ColorMask>(0b0101);
  state.index_buffer = 3;
  return state;
}();

template <class Value>
std::vector<Value> ValuesFor(std::string_view name, const std::array<Value, 3>& listed) {
  if constexpr (std::is_same_v<Value, bool>) return {false, true};
  if constexpr (NamedEnum<Value>) {
    // An interpolated alpha never surely equals a reference, so other tests would only repeat.
    constexpr auto kAll = ValuesOf<Value>();
    if (name != "alpha.compare") return {kAll.begin(), kAll.end()};
  }
  return std::vector<Value>(listed.begin(), listed.end() - (listed[1] == listed[2] ? 1 : 0));
}

// For a setting, the starts of the names of the fields that it hides.
struct Hiding {
  std::string_view setting;
  std::array<std::string_view, 7> fields;
};

constexpr auto kHidings = std::to_array<Hiding>({
    {"cull=back", {"stencil.two_sided", "stencil.back."}},
    {"depth.test=false",
     {"depth.compare", "depth.write", "depth.bias_", "depth.range_", "stencil.front.on_depth_fail",
      "stencil.back.on_depth_fail"}},
    {"depth.compare=always", {"stencil.front.on_depth_fail", "stencil.back.on_depth_fail"}},
    {"depth.compare=equal", {"depth.write"}},
    {"depth.compare=never", {"depth.write", "depth.bias_", "depth.range_"}},
    {"depth.bounds_test=false", {"depth.bounds_m"}},
    {"stencil.test=false", {"stencil.two_sided", "stencil.front.", "stencil.back."}},
    {"stencil.two_sided=false", {"stencil.back."}},
    {"stencil.front.compare=always", {"stencil.front.on_stencil_fail", "stencil.front.read_mask"}},
    {"stencil.front.compare=never",
     {"stencil.front.on_depth_fail", "stencil.front.on_pass", "stencil.front.read_mask"}},
    {"stencil.back.compare=always", {"stencil.back.on_stencil_fail", "stencil.back.read_mask"}},
    {"stencil.back.compare=never",
     {"stencil.back.on_depth_fail", "stencil.back.on_pass", "stencil.back.read_mask"}},
    {"alpha.compare=always", {"alpha.reference"}},
    {"color_mask=none", {"blend"}},
    {"layout.position_size=3", {"light"}},
    {"shader=flat", {"layout.color", "layout.uv", "sampler", "light"}},
    {"shader=extrude", {"layout.color", "layout.uv", "sampler"}},
    {"shader=gouraud", {"layout.uv", "sampler", "color", "light"}},
    {"shader=texture", {"layout.uv1", "sampler1", "color", "light"}},
    {"shader=two_textures", {"color", "light"}},
    {"scissor_test=false", {"scissor"}},
});

// A whole name means that field alone: "color" is not "color_mask".
FieldSet FieldsHiddenBy(std::string_view setting) {
  FieldSet hidden;
  const auto* hiding = std::ranges::find(kHidings, setting, &Hiding::setting);
  if (hiding == kHidings.end()) return hidden;
  for (const std::string_view start : hiding->fields) {
    for (Field field = 0; field < kFieldCount && !start.empty(); ++field) {
      if (FieldNamed(start) ? FieldName(field) == start : FieldName(field).starts_with(start))
        hidden.set(field);
    }
  }
  return hidden;
}

std::vector<Setting> MakeSettings() {
  std::vector<Setting> settings;
  State scratch;
  Field field = 0;
  ForEachField(
      [&]<class Value>(const char* name, Value& slot, const auto&... listed) {
        for (const Value value : ValuesFor<Value>(name, {listed...})) {
          slot = value;
          Setting setting{
              .index = settings.size(), .field = field, .text = FieldText(field, scratch)};
          CopyField(field, scratch, setting.holder);
          setting.hides = FieldsHiddenBy(setting.text);
          settings.push_back(setting);
        }
        ++field;
      },
      scratch, kFirst, kSecond, kThird);
  return settings;
}

}  // namespace

std::span<const Setting> Settings() {
  static const std::vector<Setting> settings = MakeSettings();
  return settings;
}

std::span<const Setting> SettingsOf(Field field) {
  static const auto by_field = [] {
    std::array<std::span<const Setting>, kFieldCount> spans;
    for (Field each = 0; each < kFieldCount; ++each)
      spans[each] = std::ranges::equal_range(Settings(), each, {}, &Setting::field);
    return spans;
  }();
  return by_field[field];
}

SettingSet SettingsIn(const State& state) {
  SettingSet held;
  const std::span<const Setting> settings = Settings();
  Field field = 0;
  std::size_t next = 0;
  // A field lies at the same offset in every State, which saves a search for it in each holder.
  ForEachField(
      [&]<class Value>(const char* /*name*/, const Value& value) {
        const std::ptrdiff_t offset =
            reinterpret_cast<const char*>(&value) - reinterpret_cast<const char*>(&state);
        for (; next < settings.size() && settings[next].field == field; ++next) {
          const char* holder = reinterpret_cast<const char*>(&settings[next].holder);
          held.set(next, value == *reinterpret_cast<const Value*>(holder + offset));
        }
        ++field;
      },
      state);
  return held;
}

FieldSet HiddenBy(const SettingSet& settings) {
  FieldSet hidden;
  for (const Setting& setting : Settings()) {
    if (settings[setting.index]) hidden |= setting.hides;
  }
  return hidden;
}

}  // namespace gnomon
