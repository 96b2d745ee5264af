#include "conformance/cases/settings/settings.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "conformance/cases/settings/value_text.h"

namespace gnomon {
namespace {

std::vector<std::size_t> PlacesOf(const char* texts, std::span<const Setting> settings) {
  std::vector<std::size_t> places;
  std::istringstream words(texts == nullptr ? "" : texts);
  for (std::string text; words >> text;) {
    const auto setting = std::ranges::find(settings, text, &Setting::text);
    if (setting == settings.end()) throw std::logic_error("there is no setting " + text);
    places.push_back(setting->index);
  }
  return places;
}

std::vector<Setting> MakeSettings() {
  std::vector<Setting> settings;
  State scratch;
  std::size_t at = 0;
  const auto add = [&](Field field) {
    settings.push_back(
        {.index = settings.size(), .field = field, .text = FieldText(field, scratch)});
    CopyField(field, scratch, settings.back().holder);
  };
  ForEachDescriptor(
      [&]<class Value>(const FieldDescriptor& /*descriptor*/, const auto& values, Value& slot) {
        for (const auto& value : ListOf<Value>(values)) {
          slot = static_cast<Value>(value);
          add(kFields[at]);
        }
        ++at;
      },
      scratch);
  for (const Field field : kFields) {
    for (const char* texts : DescriptorOf(field).hidden_by) {
      for (const std::size_t place : PlacesOf(texts, settings)) settings[place].hides.set(field);
    }
  }
  return settings;
}

}  // namespace

std::string FieldText(Field field, const State& state) {
  std::string text;
  std::size_t at = 0;
  ForEachField(
      [&](const char* name, const auto& value) {
        if (at++ == field) text = fmt::format("{}={}", name, TextOf(value));
      },
      state);
  return text;
}

std::span<const Setting> Settings() {
  static const std::vector<Setting> settings = MakeSettings();
  return settings;
}

std::span<const Setting> SettingsOf(Field field) {
  static const auto by_field = [] {
    std::array<std::span<const Setting>, kFieldCount> spans;
    for (const Field each : kFields)
      spans[each] = std::ranges::equal_range(Settings(), each, {}, &Setting::field);
    return spans;
  }();
  return by_field[field];
}

std::vector<const Setting*> SettingsNamed(const char* texts) {
  std::vector<const Setting*> named;
  for (const std::size_t place : PlacesOf(texts, Settings())) named.push_back(&Settings()[place]);
  return named;
}

SettingSet SettingsIn(const State& state) {
  SettingSet held;
  const std::span<const Setting> settings = Settings();
  std::size_t field = 0;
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
