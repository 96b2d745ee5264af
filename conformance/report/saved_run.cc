#include "conformance/report/saved_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <type_traits>
#include <utility>

#include "conformance/run/schedule.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// A value and its place. Unlike a JsonField, it is in a file that a program wrote: it may hold any
// text and any 64-bit number, and keys that a later version adds are ignored.
class Value {
 public:
  Value(const Json& json, std::string place) : json_(&json), place_(std::move(place)) {}

  void Expect(bool holds, std::string_view expected) const {
    if (holds) return;
    throw InputError(fmt::format("{}{}expected {}", place_, place_.empty() ? "" : ": ", expected));
  }

  // None if the key is absent or null.
  std::optional<Value> Find(const std::string& key) const {
    Expect(json_->is_object(), "an object");
    const auto found = json_->find(key);
    if (found == json_->end() || found->is_null()) return std::nullopt;
    return Value(*found, place_.empty() ? key : place_ + "." + key);
  }

  Value operator[](const std::string& key) const {
    const std::optional<Value> found = Find(key);
    Expect(found.has_value(), fmt::format("the key \"{}\" of a gnomon results.json", key));
    return *found;
  }

  // Empty if the key is absent.
  std::vector<Value> List(const std::string& key) const {
    std::vector<Value> items;
    const std::optional<Value> list = Find(key);
    if (!list) return items;
    list->Expect(list->json_->is_array(), "a list");
    for (const Json& item : *list->json_) {
      items.emplace_back(item, fmt::format("{}[{}]", list->place_, items.size()));
    }
    return items;
  }

  template <class T>
  T As() const {
    if constexpr (NamedEnum<T>) {
      const std::optional<T> named = FromName<T>(As<std::string>());
      Expect(named.has_value(), fmt::format("one of {}", fmt::join(NamesOf(T{}), ", ")));
      return *named;
    } else {
      if constexpr (std::is_same_v<T, std::string>) {
        Expect(json_->is_string(), "text");
      } else if constexpr (std::is_same_v<T, bool>) {
        Expect(json_->is_boolean(), "true or false");
      } else if constexpr (std::is_same_v<T, double>) {
        Expect(json_->is_number(), "a number");
      } else {
        constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<T>::max());
        Expect(json_->is_number_unsigned() && json_->get<std::uint64_t>() <= kMost,
               fmt::format("a whole number from 0 to {}", kMost));
      }
      return json_->get<T>();
    }
  }

  // These leave the target as it is if the key is absent, as some are in the first files of
  // version 1.
  template <class T>
  void Read(const std::string& key, T& target) const {
    if (const std::optional<Value> found = Find(key)) target = found->As<T>();
  }
  template <class T>
  void Read(const std::string& key, std::optional<T>& target) const {
    if (const std::optional<Value> found = Find(key)) target = found->As<T>();
  }
  void Read(const std::string& key, std::vector<std::string>& target) const {
    for (const Value& item : List(key)) target.push_back(item.As<std::string>());
  }

 private:
  const Json* json_;
  std::string place_;
};

DeviceInfo DeviceOf(const Value& value) {
  DeviceInfo device{.renderer = value["renderer"].As<std::string>()};
  value.Read("driver_version", device.driver_version);
  value.Read("library", device.library);
  value.Read("software", device.software);
  value.Read("wine", device.wine);
  value.Read("bit_planes", device.bit_planes);
  value.Read("api", device.profile.api);
  value.Read("subpixel_bits", device.profile.subpixel_bits);
  value.Read("depth_format", device.profile.depth_format);
  value.Read("max_image_size", device.profile.max_image_size);
  for (const Value& each : value.List("capabilities")) {
    device.profile.capabilities.insert(each.As<Capability>());
  }
  return device;
}

Scope ScopeOf(const Value& value) {
  Scope scope{.selection = value["selection"].As<std::string>(),
              .shard = {value["shard"].As<std::size_t>(), value["shards"].As<std::size_t>()},
              .ending = value["ending"].As<Ending>()};
  value.Expect(IsValid(scope.shard),
               fmt::format("a shard from 1 to shards, of at most {}", kMaxShards));
  value.Read("planned", scope.planned);
  value.Read("repeat", scope.repeat);
  value.Read("shuffle", scope.shuffle);
  return scope;
}

Mismatch MismatchOf(const Value& value) {
  const Value first = value["first"];
  Mismatch mismatch{.capture = value["capture"].As<std::string>(),
                    .plane = value["plane"].As<Plane>(),
                    .wrong_pixels = value["wrong_pixels"].As<int>(),
                    .x = first["x"].As<int>(),
                    .y = first["y"].As<int>(),
                    .actual = first["actual"].As<std::string>(),
                    .permitted = first["permitted"].As<std::string>()};
  value.Read("marginal_pixels", mismatch.marginal_pixels);
  value.Read("width", mismatch.width);
  value.Read("height", mismatch.height);
  return mismatch;
}

CaseResult ResultOf(const Value& value, std::size_t position) {
  CaseResult result{.name = value["name"].As<std::string>(),
                    .verdict = value["verdict"].As<Verdict>(),
                    .index = position};
  value.Expect(!result.name.empty(), "a name");
  value.Read("purpose", result.purpose);
  value.Read("detail", result.detail);
  value.Read("remark", result.remark);
  value.Read("known_cause", result.known_cause);
  value.Read("diagnosis", result.diagnosis);
  value.Read("seconds", result.seconds);
  value.Read("log", result.log);
  value.Read("index", result.index);
  value.Read("flaky", result.flaky);
  value.Read("command", result.command);
  for (const Value& each : value.List("mismatches")) result.mismatches.push_back(MismatchOf(each));
  // The file has 0 for a case of which no pixel was judged.
  if (result.verdict == Verdict::kPass || !result.mismatches.empty()) {
    value.Read("free_pixel_share", result.free_pixel_share);
  }
  if (const std::optional<Value> status = value.Find("baseline")) {
    result.expectation = {status->As<std::string>(), !value["fails_run"].As<bool>()};
  }
  return result;
}

// For a file that has no commands. It does not record a driver of the user's own.
std::vector<std::string> RepeatOptionsOf(const RunReport& report) {
  std::vector<std::string> words{"--driver", report.driver, "--out", "gnomon-repeat"};
  if (report.driver == "command") words = {"--driver-command", "COMMAND", "--out", "gnomon-repeat"};
  if (!report.injected.empty()) {
    words.insert(words.end(), {"--inject", report.injected.substr(0, report.injected.find(": "))});
  }
  return words;
}

Json Parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("{:.200}", message.substr(message.find("] ") + 2)));
  }
}

}  // namespace

RunReport ParseResults(std::string_view text) {
  const Json json = Parse(text);
  const Value root(json, "");
  root["version"].Expect(root["version"].As<int>() == 1, "1; this file needs a later gnomon");
  const Value cases = root["cases"];
  RunReport report{.driver = root["device"]["name"].As<std::string>(),
                   .device = DeviceOf(root["device"]),
                   .program = "gnomon"};
  root.Read("injected", report.injected);
  root.Read("diagnosis", report.diagnosis);
  root.Read("seconds", report.seconds);
  report.repeat_options = RepeatOptionsOf(report);
  std::set<std::string> names;
  for (const Value& each : root.List("cases")) {
    const CaseResult& result = report.cases.emplace_back(ResultOf(each, report.cases.size()));
    each.Expect(names.insert(result.name).second, "one result for " + result.name);
    if (!result.known_cause.empty()) report.known_device = true;
  }
  root.Read("known_device", report.known_device);
  if (const std::optional<Value> scope = root.Find("scope")) report.scope = ScopeOf(*scope);
  if (const Scope& scope = report.scope; scope.ending == Ending::kComplete && scope.planned) {
    cases.Expect(names.size() == scope.planned,
                 fmt::format("the {} that were planned, not {}", *scope.planned, names.size()));
  }
  return report;
}

SavedRun ReadSavedRun(const std::string& path) {
  std::error_code absent;
  const fs::path file =
      fs::is_directory(path, absent) ? fs::path(path) / "results.json" : fs::path(path);
  const std::string text = ReadFile(file);
  try {
    return {path, fs::absolute(file).parent_path(), ParseResults(text)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace gnomon
