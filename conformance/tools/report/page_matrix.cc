#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "conformance/run/device/identity.h"
#include "conformance/tools/report/causes.h"
#include "conformance/tools/report/page_parts.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

struct MatrixRow {
  const CaseResult* first = nullptr;       // For its name and purpose.
  std::vector<const CaseResult*> cells{};  // Null where a run lacks the case.

  std::ptrdiff_t Failures() const {
    return std::ranges::count_if(cells, [](auto* cell) { return cell && cell->FailsRun(); });
  }
  bool IsShownInFull() const {
    return std::ranges::any_of(cells, [](auto* cell) { return cell && HasArticle(*cell); });
  }
};

// Those that fail the most runs first.
std::vector<MatrixRow> RowsOf(std::span<const MatrixColumn> columns) {
  std::vector<MatrixRow> rows;
  std::map<std::string_view, std::size_t> row_of;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (const CaseResult& result : columns[column].report->cases) {
      const auto [place, added] = row_of.try_emplace(result.name, rows.size());
      if (added) rows.push_back({&result, std::vector<const CaseResult*>(columns.size())});
      rows[place->second].cells[column] = &result;
    }
  }
  std::ranges::stable_sort(rows, std::greater{}, &MatrixRow::Failures);
  return rows;
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
    encoded += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

// Always relative, whatever the folder is called.
std::string UrlIn(const MatrixColumn& column, std::string_view file) {
  std::string url = "./" + PercentEncoded(column.folder);
  if (!url.ends_with('/')) url += '/';
  return url.append(file);
}

// What may tell two runs of one driver apart, the most telling first. All lists are in one order.
std::vector<std::string> TraitsOf(std::span<const MatrixColumn> columns, std::size_t column) {
  const RunReport& report = *columns[column].report;
  const std::string fault = report.injected.substr(0, report.injected.find(": "));
  std::vector<std::string> traits{fault.empty() ? "no injected fault" : "fault " + fault,
                                  report.device.renderer, report.device.driver_version};
  std::set<std::string> variables;
  for (const MatrixColumn& each : columns) {
    for (const auto& [name, value] : each.report->environment) variables.insert(name);
  }
  for (const std::string& name : variables) {
    const auto set = report.environment.find(name);
    traits.push_back(set == report.environment.end() ? "no " + name : name + "=" + set->second);
  }
  traits.insert(traits.end(), {Circumstances(report.device), report.device.library,
                               fmt::format("column {}", column + 1)});
  return traits;
}

// Just enough traits to tell the column from the others of its driver; empty if there are none.
std::string Distinction(std::span<const MatrixColumn> columns, std::size_t column) {
  std::vector<std::vector<std::string>> alike;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i != column && columns[i].report->driver == columns[column].report->driver)
      alike.push_back(TraitsOf(columns, i));
  }
  const std::vector<std::string> own = TraitsOf(columns, column);
  std::vector<std::string> telling;
  for (std::size_t trait = 0; trait < own.size(); ++trait) {
    const auto differs = [&](const auto& other) { return other[trait] != own[trait]; };
    if (std::erase_if(alike, differs) > 0 && !own[trait].empty()) telling.push_back(own[trait]);
  }
  return fmt::to_string(fmt::join(telling, ", "));
}

std::string VerdictOf(const CaseResult* result) {
  return result != nullptr ? std::string(NameOf(result->verdict)) : "";
}

// Empty where the run lacks the case.
TemplateData Cell(const MatrixColumn& column, const CaseResult* result) {
  if (result == nullptr) return {.sections = {{"result", {}}}};
  std::string picture;
  if (!result->mismatches.empty()) {
    const Mismatch& first = result->mismatches.front();
    picture =
        UrlIn(column, PicturePath(result->name, first.capture, first.plane, View::kDifference));
  }
  // Only a case that is shown in full has an id. The report's script finds any case by its name.
  const bool in_full = HasArticle(*result);
  const std::string anchor =
      in_full ? Slug(result->name) : PercentEncoded(PrintableLine(result->name));
  const TemplateData data{
      .texts = {{"verdict", VerdictOf(result)},
                {"detail", result->detail},
                {"url", UrlIn(column, "index.html#" + anchor)}},
      .sections = {{"picture", IfAny(picture)},
                   {"cause", IfAny(in_full ? CauseOf(*column.report, *result) : "")},
                   {"remark", IfAny(BaselineRemark(*result))}}};
  return {.sections = {{"result", {data}}}};
}

}  // namespace

std::string MatrixPage(std::span<const MatrixColumn> columns) {
  TemplateData page{.texts = {{"count", std::to_string(columns.size())}},
                    .sections = {{"devices", {}}, {"rows", {}}}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const MatrixColumn& column = columns[i];
    const RunReport& report = *column.report;
    page.sections["devices"].push_back(
        {.texts = {{"driver", report.driver},
                   {"identity", Identity(report.device)},
                   {"outcome", std::string(NameOf(report.Outcome()))},
                   {"summary", Summary(report)},
                   {"url", UrlIn(column, "index.html")}},
         .sections = {{"injected", IfAny(report.injected)},
                      {"distinction", IfAny(Distinction(columns, i))}}});
  }

  Listing others;
  for (const MatrixRow& row : RowsOf(columns)) {
    if (!row.IsShownInFull()) {
      std::vector<std::string> fields{row.first->name};
      for (const CaseResult* cell : row.cells) fields.push_back(VerdictOf(cell));
      others.Add(fields, row.first->purpose);
      continue;
    }
    TemplateData item{.texts = {{"name", row.first->name}, {"purpose", row.first->purpose}}};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      item.sections["cells"].push_back(Cell(columns[i], row.cells[i]));
    }
    page.sections["rows"].push_back(std::move(item));
  }
  page.texts["listing"] = others.text();
  return FillTemplate("{{>matrix.html}}", page);
}

}  // namespace gnomon
