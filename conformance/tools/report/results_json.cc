#include "conformance/tools/report/results_json.h"

#include <nlohmann/json.hpp>

#include "conformance/tools/report/pictures.h"

namespace gnomon {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson DeviceJson(const RunReport& report) {
  const DeviceProfile& profile = report.device.profile;
  OrderedJson capabilities = OrderedJson::array();
  for (const Capability each : profile.capabilities) capabilities.push_back(NameOf(each));
  return {{"name", report.driver},
          {"renderer", report.device.renderer},
          {"driver_version", report.device.driver_version},
          {"library", report.device.library},
          {"software", report.device.software},
          {"wine", report.device.wine.empty() ? OrderedJson() : OrderedJson(report.device.wine)},
          {"bit_planes", report.device.bit_planes},
          {"api", profile.api ? OrderedJson(NameOf(*profile.api)) : OrderedJson()},
          {"subpixel_bits", profile.subpixel_bits},
          {"depth_format", NameOf(profile.depth_format)},
          {"max_image_size", profile.max_image_size},
          {"subtexel_bits", profile.subtexel_bits},
          {"capabilities", capabilities}};
}

OrderedJson MismatchJson(const std::string& case_name, const Mismatch& mismatch) {
  OrderedJson images;
  for (const View view : ValuesOf<View>()) {
    images[std::string(NameOf(view))] =
        PicturePath(case_name, mismatch.capture, mismatch.plane, view);
  }
  return {{"capture", mismatch.capture},
          {"plane", NameOf(mismatch.plane)},
          {"width", mismatch.width},
          {"height", mismatch.height},
          {"wrong_pixels", mismatch.wrong_pixels},
          {"marginal_pixels", mismatch.marginal_pixels},
          {"first",
           {{"x", mismatch.x},
            {"y", mismatch.y},
            {"actual", mismatch.actual},
            {"permitted", mismatch.permitted}}},
          {"images", images}};
}

template <class Value>
OrderedJson OrNull(const std::optional<Value>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson ScopeJson(const Scope& scope) {
  return {{"selection", scope.selection},    {"shard", scope.shard.number},
          {"shards", scope.shard.count},     {"planned", OrNull(scope.planned)},
          {"ending", NameOf(scope.ending)},  {"repeat", scope.repeat},
          {"shuffle", OrNull(scope.shuffle)}};
}

OrderedJson CaseJson(const RunReport& report, const CaseResult& result) {
  OrderedJson mismatches = OrderedJson::array();
  for (const Mismatch& each : result.mismatches) {
    mismatches.push_back(MismatchJson(result.name, each));
  }
  return {
      {"name", result.name},
      {"purpose", result.purpose},
      {"verdict", NameOf(result.verdict)},
      {"detail", result.detail},
      {"remark", result.remark},
      {"known_cause", result.known_cause},
      {"known_difference", result.known_difference},
      {"unsupported_by", result.obstacle ? OrderedJson(NameOf(*result.obstacle)) : OrderedJson()},
      {"planes",
       {{"color", result.planes.color},
        {"depth", result.planes.depth},
        {"stencil", result.planes.stencil}}},
      {"diagnosis", result.diagnosis},
      {"free_pixel_share", result.free_pixel_share.value_or(0)},
      {"seconds", result.seconds},
      {"baseline", result.expectation ? OrderedJson(result.expectation->status) : OrderedJson()},
      {"baseline_difference", result.expectation ? result.expectation->difference : ""},
      {"fails_run", result.FailsRun()},
      {"flaky", result.flaky.empty() ? OrderedJson() : OrderedJson(result.flaky)},
      {"index", result.index},
      {"command", RepeatCommand(report, result)},
      {"mismatches", mismatches},
      {"log", result.log}};
}

}  // namespace

std::string ResultsJson(const RunReport& report) {
  OrderedJson summary;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    summary[std::string(NameOf(verdict))] = report.Count(verdict);
  }
  OrderedJson cases = OrderedJson::array();
  for (const CaseResult& result : report.cases) cases.push_back(CaseJson(report, result));
  const OrderedJson results{
      {"version", 1},
      {"gnomon", GNOMON_VERSION},
      {"device", DeviceJson(report)},
      {"environment", report.environment},
      {"baseline_losses", report.losses},
      {"known_device", report.known_device},
      {"partial", report.scope.ending != Ending::kComplete},
      {"scope", ScopeJson(report.scope)},
      {"seconds", report.seconds},
      {"summary", summary},
      {"injected", report.injected.empty() ? OrderedJson() : OrderedJson(report.injected)},
      {"diagnosis", report.diagnosis},
      {"cases", cases}};
  return results.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace gnomon
