#include "conformance/report/page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/device/identity.h"
#include "conformance/report/html_template.h"
#include "conformance/report/page_template.h"
#include "conformance/report/pictures.h"
#include "conformance/report/text.h"

namespace gnomon {
namespace {

using Items = std::vector<TemplateData>;

// A section that shows the text once, or is left out if there is none.
Items IfAny(const std::string& text) {
  return text.empty() ? Items{} : Items{{.texts = {{"text", text}}}};
}

Items Each(const std::vector<std::string>& texts) {
  Items items;
  for (const std::string& text : texts) items.push_back({.texts = {{"text", text}}});
  return items;
}

TemplateData Swatch(const std::string& label, const Rgba8& color) {
  return {.texts = {{"label", label},
                    {"color", fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2])}}};
}

TemplateData Legend() {
  TemplateData legend;
  legend.sections["marks"] = {Swatch("wrong", MarkColor(PixelMark::kWrong)),
                              Swatch("marginal", MarkColor(PixelMark::kMarginal)),
                              Swatch("free", MarkColor(PixelMark::kFree))};
  for (const std::uint8_t value : {0, 1, 2, 3, 4, 5, 127, 128, 129, 165, 253, 254, 255}) {
    legend.sections["stencil"].push_back(Swatch(std::to_string(value), StencilColor(value)));
  }
  return legend;
}

TemplateData MismatchData(const std::string& case_name, const Mismatch& mismatch) {
  const auto percent = [](int pixel, int size) {
    return fmt::format("{:.2f}%", 100 * (pixel + 0.5) / size);
  };
  TemplateData data{.texts = {{"description", Describe(mismatch)},
                              {"left", percent(mismatch.x, mismatch.width)},
                              {"top", percent(mismatch.y, mismatch.height)},
                              {"width", std::to_string(mismatch.width)},
                              {"height", std::to_string(mismatch.height)}}};
  for (const View view : ValuesOf<View>()) {
    data.sections["views"].push_back(
        {.texts = {{"view", std::string(NameOf(view))},
                   {"path", PicturePath(case_name, mismatch.capture, mismatch.plane, view)}}});
  }
  return data;
}

bool HasArticle(const CaseResult& result) {
  return result.FailsRun() || result.IsKnownFailure() || result.verdict == Verdict::kWarn;
}

TemplateData CaseData(const CaseResult& result) {
  return {.texts = {{"name", result.name},
                    {"id", Slug(result.name)},
                    {"purpose", result.purpose},
                    {"verdict", std::string(NameOf(result.verdict))}}};
}

TemplateData Article(const RunReport& report, const CaseResult& result) {
  TemplateData data = CaseData(result);
  data.texts["command"] = RepeatCommand(report, result);
  data.sections = {{"remark", IfAny(BaselineRemark(result))},
                   {"detail", IfAny(result.mismatches.empty() ? result.detail : "")},
                   {"log", IfAny(result.log)},
                   {"known", IfAny(result.known_cause)},
                   {"diagnosis", Each(result.diagnosis)},
                   {"mismatches", {}}};
  for (const Mismatch& mismatch : result.mismatches) {
    data.sections["mismatches"].push_back(MismatchData(result.name, mismatch));
  }
  return data;
}

TemplateData Row(const CaseResult& result) {
  TemplateData data = CaseData(result);
  const std::optional<double> share = result.free_pixel_share;
  data.texts["free"] = share ? fmt::format("{:.2f} %", 100 * *share) : "";
  data.sections = {{"linked", {}},
                   {"unlinked", {}},
                   {"reason", IfAny(result.verdict == Verdict::kUnsupported ? result.detail : "")}};
  data.sections[HasArticle(result) ? "linked" : "unlinked"] = {CaseData(result)};
  return data;
}

std::string ProfileLine(const DeviceProfile& profile) {
  std::vector<std::string_view> capabilities;
  capabilities.reserve(profile.capabilities.size());
  for (const Capability each : profile.capabilities) capabilities.push_back(NameOf(each));
  return fmt::format("{}, {} sub-pixel bits, {}; has {}",
                     profile.api ? NameOf(*profile.api) : "any API", profile.subpixel_bits,
                     NameOf(profile.depth_format), fmt::join(capabilities, ", "));
}

}  // namespace

std::string Page(const RunReport& report) {
  TemplateData page{.texts = {{"driver", report.driver},
                              {"outcome", std::string(NameOf(report.Outcome()))},
                              {"summary", Summary(report)},
                              {"renderer", report.device.renderer},
                              {"driver_version", report.device.driver_version},
                              {"library", report.device.library},
                              {"profile", ProfileLine(report.device.profile)},
                              {"seconds", fmt::format("{:.1f}", report.seconds)},
                              {"version", GNOMON_VERSION}}};
  page.sections = {{"circumstances", IfAny(Circumstances(report.device))},
                   {"injected", IfAny(report.injected)},
                   {"diagnosed", {}},
                   {"notes", {}}};
  if (!report.diagnosis.empty()) {
    page.sections["diagnosed"] = {{.sections = {{"diagnosis", Each(report.diagnosis)}}}};
  }
  Items failures;
  Items others;
  Items& rows = page.sections["rows"];
  Items& legend = page.sections["legend"];
  for (const CaseResult& result : report.cases) {
    rows.push_back(Row(result));
    if (!result.remark.empty())
      page.sections["notes"].push_back({.texts = {{"text", result.remark}}});
    if (legend.empty() && !result.mismatches.empty()) legend.push_back(Legend());
    if (HasArticle(result))
      (result.FailsRun() ? failures : others).push_back(Article(report, result));
  }
  Items& groups = page.sections["groups"];
  const auto add_group = [&](const std::string& title, const Items& articles) {
    if (articles.empty()) return;
    groups.push_back({.texts = {{"title", title}}, .sections = {{"articles", articles}}});
  };
  add_group("What fails this run", failures);
  add_group("Known failures and warnings", others);
  return FillTemplate(kPageTemplate, page);
}

}  // namespace gnomon
