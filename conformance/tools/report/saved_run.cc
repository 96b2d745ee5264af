#include "conformance/tools/report/saved_run.h"

#include <fmt/format.h>

#include <limits>
#include <set>
#include <type_traits>

#include "conformance/run/schedule.h"
#include "reference/base/files.h"
#include "reference/json/document.h"
#include "reference/json/json_field.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// Room for millions of cases.
constexpr FileLimit kFileLimit{"a results file", 2048};
constexpr JsonLimits kLimits{.depth = 16, .values = 1 << 27};

// None if the key is null or absent, as some are in the first files of version 1. Keys that a later
// gnomon adds are ignored.
std::optional<JsonField> Optional(const JsonField& object, std::string_view key) {
  const std::optional<JsonField> found = object.Find(key);
  if (!found) object.RefuseMisspelt(key);
  return found && !found->json().is_null() ? found : std::nullopt;
}

// Empty if the key is absent.
std::vector<JsonField> ListAt(const JsonField& object, std::string_view key) {
  const std::optional<JsonField> list = Optional(object, key);
  return list ? list->List(0, list->ItemCount()) : std::vector<JsonField>{};
}

template <class T>
T As(const JsonField& value) {
  if constexpr (NamedEnum<T>) {
    return value.Named<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.Text();
  } else if constexpr (std::is_same_v<T, bool>) {
    return value.Boolean();
  } else if constexpr (std::is_same_v<T, double>) {
    return value.Number();
  } else {
    return value.Integer<T>(0, std::numeric_limits<T>::max());
  }
}

// These leave the target as it is if the key is absent.
template <class T>
void Read(const JsonField& object, std::string_view key, T& target) {
  if (const auto found = Optional(object, key)) target = As<T>(*found);
}

template <class T>
void Read(const JsonField& object, std::string_view key, std::optional<T>& target) {
  if (const auto found = Optional(object, key)) target = As<T>(*found);
}

void Read(const JsonField& object, std::string_view key, std::vector<std::string>& target) {
  for (const JsonField& item : ListAt(object, key)) target.push_back(item.Text());
}

DeviceInfo DeviceOf(const JsonField& value) {
  DeviceInfo device{.renderer = value.Get("renderer").Text()};
  Read(value, "driver_version", device.driver_version);
  Read(value, "library", device.library);
  Read(value, "software", device.software);
  Read(value, "wine", device.wine);
  Read(value, "bit_planes", device.bit_planes);
  Read(value, "api", device.profile.api);
  if (const auto bits = Optional(value, "subpixel_bits"))
    device.profile.subpixel_bits = bits->Integer(0, 32);
  Read(value, "depth_format", device.profile.depth_format);
  Read(value, "max_image_size", device.profile.max_image_size);
  // Where it is absent, Read would take the key before for a misspelling of it.
  if (const auto bits = value.Find("subtexel_bits")) device.profile.subtexel_bits = As<int>(*bits);
  for (const JsonField& each : ListAt(value, "capabilities")) {
    device.profile.capabilities.insert(each.Named<Capability>());
  }
  return device;
}

Scope ScopeOf(const JsonField& value) {
  Scope scope{.selection = value.Get("selection").Text(),
              .shard = {As<std::size_t>(value.Get("shard")), As<std::size_t>(value.Get("shards"))},
              .ending = value.Get("ending").Named<Ending>()};
  if (!IsValid(scope.shard)) {
    value.Fail(fmt::format("expected a shard from 1 to shards, of at most {}", kMaxShards));
  }
  Read(value, "planned", scope.planned);
  Read(value, "repeat", scope.repeat);
  Read(value, "shuffle", scope.shuffle);
  return scope;
}

Mismatch MismatchOf(const JsonField& value) {
  const JsonField first = value.Get("first");
  Mismatch mismatch{.capture = value.Get("capture").Text(),
                    .plane = value.Get("plane").Named<Plane>(),
                    .wrong_pixels = As<int>(value.Get("wrong_pixels")),
                    .x = As<int>(first.Get("x")),
                    .y = As<int>(first.Get("y")),
                    .actual = first.Get("actual").Text(),
                    .permitted = first.Get("permitted").Text()};
  Read(value, "marginal_pixels", mismatch.marginal_pixels);
  Read(value, "width", mismatch.width);
  Read(value, "height", mismatch.height);
  return mismatch;
}

CaseResult ResultOf(const JsonField& value, std::size_t position) {
  CaseResult result{.name = value.Get("name").Text(),
                    .verdict = value.Get("verdict").Named<Verdict>(),
                    .index = position};
  if (result.name.empty()) value.Fail("expected a name");
  Read(value, "purpose", result.purpose);
  Read(value, "detail", result.detail);
  Read(value, "remark", result.remark);
  Read(value, "known_cause", result.known_cause);
  Read(value, "known_difference", result.known_difference);
  Read(value, "unsupported_by", result.obstacle);
  if (const auto planes = Optional(value, "planes")) {
    Read(*planes, "color", result.planes.color);
    Read(*planes, "depth", result.planes.depth);
    Read(*planes, "stencil", result.planes.stencil);
  }
  Read(value, "diagnosis", result.diagnosis);
  Read(value, "seconds", result.seconds);
  Read(value, "log", result.log);
  Read(value, "index", result.index);
  Read(value, "flaky", result.flaky);
  Read(value, "command", result.command);
  for (const JsonField& each : ListAt(value, "mismatches"))
    result.mismatches.push_back(MismatchOf(each));
  // The file has 0 for a case of which no pixel was judged.
  if (result.verdict == Verdict::kPass || result.obstacle == Obstacle::kJudge ||
      !result.mismatches.empty()) {
    Read(value, "free_pixel_share", result.free_pixel_share);
  }
  if (const auto status = Optional(value, "baseline")) {
    result.expectation = {status->Text(), !value.Get("fails_run").Boolean()};
    Read(value, "baseline_difference", result.expectation->difference);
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

}  // namespace

RunReport ParseResults(std::string_view text) {
  const Json json = ParseJsonText(text, kLimits);
  const JsonField root(json);
  if (const auto version = root.Find("version")) version->RequireVersion(1);
  for (const std::string_view key : {"version", "device", "cases"}) {
    if (!root.Find(key))
      root.Fail(fmt::format("expected the key \"{}\" of a gnomon results.json", key));
  }
  const JsonField cases = root.Get("cases");
  RunReport report{.driver = root.Get("device").Get("name").Text(),
                   .device = DeviceOf(root.Get("device")),
                   .program = "gnomon"};
  Read(root, "injected", report.injected);
  Read(root, "diagnosis", report.diagnosis);
  Read(root, "seconds", report.seconds);
  Read(root, "baseline_losses", report.losses);
  if (const auto variables = Optional(root, "environment")) {
    if (!variables->IsObject()) variables->FailExpecting("an object");
    for (const auto& [name, value] : variables->json().items())
      report.environment[name] = variables->Get(name).Text();
  }
  report.repeat_options = RepeatOptionsOf(report);
  std::set<std::string> names;
  for (const JsonField& each : cases.List(0, cases.ItemCount())) {
    const CaseResult& result = report.cases.emplace_back(ResultOf(each, report.cases.size()));
    if (!names.insert(result.name).second) each.Fail("expected one result for " + result.name);
    if (!result.known_cause.empty()) report.known_device = true;
  }
  Read(root, "known_device", report.known_device);
  if (const auto scope = Optional(root, "scope")) report.scope = ScopeOf(*scope);
  if (const Scope& scope = report.scope;
      scope.ending == Ending::kComplete && scope.planned && names.size() != scope.planned) {
    cases.Fail(
        fmt::format("expected the {} that were planned, not {}", *scope.planned, names.size()));
  }
  return report;
}

SavedRun ReadSavedRun(const std::string& path) {
  std::error_code absent;
  const fs::path file =
      fs::is_directory(path, absent) ? fs::path(path) / "results.json" : fs::path(path);
  const std::string text = ReadTextFile(file, kFileLimit);
  return {path, fs::absolute(file).parent_path(), InFile(file, [&] { return ParseResults(text); })};
}

}  // namespace gnomon
