#include "conformance/tools/report/report_files.h"

#include <fmt/format.h>

#include <limits>
#include <set>
#include <type_traits>

#include "conformance/run/schedule.h"
#include "conformance/tools/report/pictures.h"
#include "reference/base/files.h"
#include "reference/base/paths.h"
#include "reference/json/document.h"
#include "reference/json/json_field.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using OrderedJson = nlohmann::ordered_json;

// Room for millions of cases.
constexpr FileLimit kResultsFileLimit{"a results file", 2048};
constexpr JsonLimits kResultsLimits{.depth = 16, .values = 1 << 27};

// The two classes below have the same functions, so that each key is named once, in MapResults and
// what it calls. A key that is Added is absent from the files of version 0.1.0, and one that is
// Derived is never read.
class ResultsWriter {
 public:
  static constexpr bool kReads = false;

  void Key(const char* key, const auto& value) { json[key] = Written(value); }
  void Added(const char* key, const auto& value) { Key(key, value); }
  void Derived(const char* key, const auto& value) { Key(key, value); }
  void NullIfEmpty(const char* key, const std::string& text) {
    Key(key, text.empty() ? std::nullopt : std::optional(text));
  }
  void Object(const char* key, const auto& map, bool /*added*/ = false) {
    ResultsWriter inner;
    map(inner);
    json[key] = std::move(inner.json);
  }
  void List(const char* key, auto& items, const auto& map, bool /*added*/ = false) {
    OrderedJson& list = json[key] = OrderedJson::array();
    for (auto& item : items) {
      ResultsWriter inner;
      map(inner, item);
      list.push_back(std::move(inner.json));
    }
  }
  void Require(bool /*condition*/, std::string_view /*cause*/) const {}

  OrderedJson json;

 private:
  template <class T>
  static OrderedJson Written(const T& value) {
    if constexpr (NamedEnum<T>) {
      return NameOf(value);
    } else if constexpr (requires { value.has_value(); }) {
      return value ? Written(*value) : OrderedJson();
    } else if constexpr (std::is_same_v<T, decltype(DeviceProfile::capabilities)>) {
      OrderedJson names = OrderedJson::array();
      for (const Capability each : value) names.push_back(NameOf(each));
      return names;
    } else {
      return value;
    }
  }
};

// Keys that a later gnomon adds are ignored.
class ResultsReader {
 public:
  static constexpr bool kReads = true;

  explicit ResultsReader(JsonField object) : object_(object) {}

  void Key(const char* key, auto& value) const { Read(Get(key), value); }
  void Added(const char* key, auto& value) const {
    if (object_.Find(key)) Key(key, value);
  }
  void Derived(const char* /*key*/, const auto& /*value*/) const {}
  void NullIfEmpty(const char* key, std::string& text) const {
    if (!Get(key).json().is_null()) Key(key, text);
  }
  void Object(const char* key, const auto& map, bool added = false) const {
    if (added && !object_.Find(key)) return;
    const ResultsReader inner(Get(key));
    map(inner);
  }
  void List(const char* key, auto& items, const auto& map, bool added = false) const {
    if (added && !object_.Find(key)) return;
    for (const JsonField& item : Items(Get(key))) {
      const ResultsReader inner(item);
      map(inner, items.emplace_back());
    }
  }
  void Require(bool condition, std::string_view cause) const {
    if (!condition) object_.Fail(cause);
  }

 private:
  JsonField Get(const char* key) const {
    if (!object_.Find(key)) object_.RefuseMisspelt(key);
    return object_.Get(key);
  }

  static std::vector<JsonField> Items(const JsonField& list) {
    return list.List(0, list.ItemCount());
  }

  template <class T>
  static void Read(const JsonField& field, T& value) {
    if constexpr (NamedEnum<T>) {
      value = field.Named<T>();
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = field.Text();
    } else if constexpr (std::is_same_v<T, bool>) {
      value = field.Boolean();
    } else if constexpr (std::is_same_v<T, double>) {
      value = field.Number();
    } else if constexpr (std::is_integral_v<T>) {
      value = field.Integer<T>(0, std::numeric_limits<T>::max());
    } else if constexpr (requires { value.has_value(); }) {
      if (!field.json().is_null()) Read(field, value.emplace());
    } else if constexpr (std::is_same_v<T, Environment>) {
      if (!field.IsObject()) field.FailExpecting("an object");
      for (const auto& each : field.json().items()) Read(field.Get(each.key()), value[each.key()]);
    } else {
      for (const JsonField& item : Items(field)) {
        typename T::value_type each{};
        Read(item, each);
        value.insert(value.end(), each);
      }
    }
  }

  JsonField object_;
};

void MapDevice(auto& io, auto& report) {
  auto& profile = report.device.profile;
  io.Key("name", report.driver);
  io.Key("renderer", report.device.renderer);
  io.Key("driver_version", report.device.driver_version);
  io.Key("library", report.device.library);
  io.Key("software", report.device.software);
  io.NullIfEmpty("wine", report.device.wine);
  io.Key("bit_planes", report.device.bit_planes);
  io.Key("api", profile.api);
  io.Key("subpixel_bits", profile.subpixel_bits);
  io.Require(profile.subpixel_bits <= 32, "expected at most 32 subpixel_bits");
  io.Key("depth_format", profile.depth_format);
  io.Key("max_image_size", profile.max_image_size);
  io.Added("subtexel_bits", profile.subtexel_bits);
  io.Key("capabilities", profile.capabilities);
}

void MapScope(auto& io, auto& scope) {
  io.Key("selection", scope.selection);
  io.Key("shard", scope.shard.number);
  io.Key("shards", scope.shard.count);
  io.Require(IsValid(scope.shard),
             fmt::format("expected a shard from 1 to shards, of at most {}", kMaxShards));
  io.Key("planned", scope.planned);
  io.Key("ending", scope.ending);
  io.Key("repeat", scope.repeat);
  io.Key("shuffle", scope.shuffle);
}

void MapMismatch(auto& io, const std::string& case_name, auto& mismatch) {
  io.Key("capture", mismatch.capture);
  io.Key("plane", mismatch.plane);
  io.Added("depth_format", mismatch.depth_format);
  io.Key("width", mismatch.width);
  io.Key("height", mismatch.height);
  io.Key("wrong_pixels", mismatch.wrong_pixels);
  io.Key("marginal_pixels", mismatch.marginal_pixels);
  io.Object("first", [&](auto& first) {
    first.Key("x", mismatch.x);
    first.Key("y", mismatch.y);
    first.Key("actual", mismatch.actual);
    first.Key("permitted", mismatch.permitted);
  });
  OrderedJson images;
  for (const View view : ValuesOf<View>()) {
    images[std::string(NameOf(view))] =
        PicturePath(case_name, mismatch.capture, mismatch.plane, view);
  }
  io.Derived("images", images);
}

template <class Io>
void MapCase(Io& io, const RunReport& report, auto& result) {
  // The file has these in another form than the result.
  // NOLINTBEGIN(misc-const-correctness): reading changes them.
  double free_pixel_share = result.free_pixel_share.value_or(0);
  Expectation expectation = result.expectation.value_or(Expectation{});
  bool fails_run = result.FailsRun();
  std::string command = Io::kReads ? "" : RepeatCommand(report, result);
  // NOLINTEND(misc-const-correctness)

  io.Key("name", result.name);
  io.Require(!result.name.empty(), "expected a name");
  io.Key("purpose", result.purpose);
  io.Key("verdict", result.verdict);
  io.Key("detail", result.detail);
  io.Key("remark", result.remark);
  io.Key("known_cause", result.known_cause);
  io.Added("known_difference", result.known_difference);
  io.Added("unsupported_by", result.obstacle);
  const auto map_planes = [&](auto& planes) {
    planes.Key("color", result.planes.color);
    planes.Key("depth", result.planes.depth);
    planes.Key("stencil", result.planes.stencil);
  };
  io.Object("planes", map_planes, /*added=*/true);
  io.Key("diagnosis", result.diagnosis);
  io.Key("free_pixel_share", free_pixel_share);
  io.Key("seconds", result.seconds);
  io.NullIfEmpty("baseline", expectation.status);
  io.Added("baseline_difference", expectation.difference);
  io.Key("fails_run", fails_run);
  io.NullIfEmpty("flaky", result.flaky);
  io.Key("index", result.index);
  io.Key("command", command);
  io.Added("reduce_command", result.reduce_command);
  io.List("mismatches", result.mismatches,
          [&](auto& item, auto& mismatch) { MapMismatch(item, result.name, mismatch); });
  io.Key("log", result.log);

  if constexpr (Io::kReads) {
    result.command = command;
    expectation.met = !fails_run;
    if (!expectation.status.empty()) result.expectation = expectation;
    // The file has 0 for a case of which no pixel was judged.
    if (result.verdict == Verdict::kPass || result.obstacle == Obstacle::kJudge ||
        !result.mismatches.empty()) {
      result.free_pixel_share = free_pixel_share;
    }
  }
}

void MapBug(auto& io, auto& bug) {
  io.Key("trigger", bug.trigger);
  io.NullIfEmpty("provided", bug.provided);
  io.NullIfEmpty("effect", bug.effect);
  io.NullIfEmpty("fault", bug.fault);
  io.Key("symptom", bug.symptom);
  io.Key("new_frames", bug.new_frames);
  io.Key("new_frames_failed", bug.new_frames_failed);
  io.Key("near_misses", bug.near_misses);
  io.Key("near_misses_passed", bug.near_misses_passed);
  io.Key("other_ways", bug.other_ways);
  io.Key("cases", bug.cases);
  io.Require(!bug.cases.empty(), "expected a case");
  io.Derived("smallest_frame", SmallestFramePath(bug));
  io.Key("smallest_size", bug.size);
  io.Key("reduce_command", bug.command);
}

// The file's sentences start with one for each bug.
template <class Io>
void MapDiagnosis(Io& io, auto& report) {
  io.List("bugs", report.bugs, [](auto& item, auto& bug) { MapBug(item, bug); }, /*added=*/true);
  std::vector<std::string> sentences(report.bugs.size());
  std::ranges::transform(report.bugs, sentences.begin(), BugText);
  if constexpr (Io::kReads) {
    io.Key("diagnosis", report.diagnosis);
    std::erase_if(report.diagnosis,
                  [&](const std::string& each) { return std::ranges::count(sentences, each) > 0; });
  } else {
    sentences.insert(sentences.end(), report.diagnosis.begin(), report.diagnosis.end());
    io.Key("diagnosis", sentences);
  }
}

void MapResults(auto& io, auto& report) {
  std::set<std::string> names;
  OrderedJson summary;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    summary[std::string(NameOf(verdict))] = report.Count(verdict);
  }
  io.Derived("version", 1);
  io.Derived("gnomon", std::string(GNOMON_VERSION));
  io.Object("device", [&](auto& device) { MapDevice(device, report); });
  io.Added("environment", report.environment);
  io.Added("baseline_losses", report.losses);
  io.Key("known_device", report.known_device);
  io.Derived("partial", report.scope.ending != Ending::kComplete);
  io.Object("scope", [&](auto& scope) { MapScope(scope, report.scope); });
  io.Key("seconds", report.seconds);
  io.Derived("summary", summary);
  io.NullIfEmpty("injected", report.injected);
  MapDiagnosis(io, report);
  io.List("cases", report.cases, [&](auto& item, auto& result) {
    MapCase(item, report, result);
    item.Require(names.insert(result.name).second, "expected one result for " + result.name);
  });
}

}  // namespace

std::string ResultsJson(const RunReport& report) {
  ResultsWriter writer;
  MapResults(writer, report);
  return writer.json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

RunReport ParseResults(std::string_view text) {
  const Json json = ParseJsonText(text, kResultsLimits);
  const JsonField root(json);
  if (const auto version = root.Find("version")) version->RequireVersion(1);
  for (const std::string_view key : {"version", "device", "cases"}) {
    if (!root.Find(key))
      root.Fail(fmt::format("expected the key \"{}\" of a gnomon results.json", key));
  }
  RunReport report{.program = "gnomon"};
  const ResultsReader reader(root);
  MapResults(reader, report);
  const std::size_t count = report.cases.size();
  if (const Scope& scope = report.scope;
      scope.ending == Ending::kComplete && scope.planned && count != scope.planned) {
    root.Get("cases").Fail(
        fmt::format("expected the {} that were planned, not {}", *scope.planned, count));
  }
  return report;
}

SavedRun ReadSavedRun(const std::string& path) {
  std::error_code absent;
  const fs::path file =
      fs::is_directory(path, absent) ? fs::path(path) / "results.json" : fs::path(path);
  const std::string text = ReadTextFile(file, kResultsFileLimit);
  return {path, Resolved(file.parent_path() / "."),
          InFile(file, [&] { return ParseResults(text); })};
}

}  // namespace gnomon
