#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "conformance/run/device/identity.h"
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

// Always relative, whatever the folder is called.
std::string UrlIn(const MatrixColumn& column, std::string_view file) {
  std::string url = "./";
  for (const unsigned char c : column.folder) {
    const bool plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
    url += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  if (!url.ends_with('/')) url += '/';
  return url.append(file);
}

std::string VerdictOf(const CaseResult* result) {
  return result != nullptr ? std::string(NameOf(result->verdict)) : "";
}

TemplateData Cell(const MatrixColumn& column, const CaseResult* result) {
  TemplateData cell{.sections = {{"linked", {}}, {"plain", {}}}};
  if (result == nullptr || !HasArticle(*result)) {
    cell.sections["plain"] = IfAny(VerdictOf(result));
    return cell;
  }
  std::string picture;
  if (!result->mismatches.empty()) {
    const Mismatch& first = result->mismatches.front();
    picture =
        UrlIn(column, PicturePath(result->name, first.capture, first.plane, View::kDifference));
  }
  cell.sections["linked"] = {
      {.texts = {{"verdict", VerdictOf(result)},
                 {"detail", result->detail},
                 {"url", UrlIn(column, "index.html#" + Slug(result->name))}},
       .sections = {{"picture", IfAny(picture)}, {"remark", IfAny(BaselineRemark(*result))}}}};
  return cell;
}

}  // namespace

std::string MatrixPage(std::span<const MatrixColumn> columns) {
  TemplateData page{.texts = {{"count", std::to_string(columns.size())}},
                    .sections = {{"devices", {}}, {"rows", {}}, {"verdicts", {}}}};
  for (const MatrixColumn& column : columns) {
    const RunReport& report = *column.report;
    page.sections["devices"].push_back(
        {.texts = {{"driver", report.driver},
                   {"identity", Identity(report.device)},
                   {"outcome", std::string(NameOf(report.Outcome()))},
                   {"summary", Summary(report)},
                   {"url", UrlIn(column, "index.html")}},
         .sections = {{"injected", IfAny(report.injected)}}});
  }

  Listing others;
  const std::vector<MatrixRow> rows = RowsOf(columns);
  for (const MatrixRow& row : rows) {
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

  for (const Verdict verdict : ValuesOf<Verdict>()) {
    const auto has_it = [&](auto* cell) { return cell && cell->verdict == verdict; };
    const auto count = std::ranges::count_if(
        rows, [&](const MatrixRow& row) { return std::ranges::any_of(row.cells, has_it); });
    if (count == 0) continue;
    page.sections["verdicts"].push_back(
        {.texts = {{"verdict", std::string(NameOf(verdict))}, {"count", std::to_string(count)}}});
  }
  return FillTemplate("{{>matrix.html}}", page);
}

}  // namespace gnomon
