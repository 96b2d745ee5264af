#include "reference/scene/matrix_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

constexpr Vec4d kAffineRow{0, 0, 0, 1};

// An engine that inverts a matrix in floats leaves its last row a few last places out.
bool IsAffineRow(const Vec4d& row) { return Length(row.xyz()) + std::abs(row.w - 1) < 1e-6; }

Matrix Transposed(const Matrix& m) {
  const auto& [a, b, c, d] = m.rows;
  return {
      {{{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}, {a.w, b.w, c.w, d.w}}}};
}

// Hadamard's bound on the determinant.
double ProductOfRows(const Matrix& m) {
  return Length(m.rows[0].xyz()) * Length(m.rows[1].xyz()) * Length(m.rows[2].xyz());
}

// Decimal fractions are rounded, so the determinant of a singular matrix is seldom exactly zero.
bool IsSingular(const Matrix& m) {
  return std::abs(AffineDeterminant(m)) <=
         1e-14 * std::min(ProductOfRows(m), ProductOfRows(Transposed(m)));
}

}  // namespace

MatrixReader::MatrixReader(const JsonField& root)
    : stated_(root.Find("matrix_order")),
      order_(stated_ ? stated_->Named<MatrixOrder>() : MatrixOrder::kRows) {}

Matrix MatrixReader::ReadRows(const JsonField& field, std::size_t fewest_rows) {
  used_ = true;
  std::vector<JsonField> numbers = field.List(0, 16);
  if (numbers.empty() || numbers[0].IsList()) {
    numbers.clear();
    for (const JsonField& four : field.List(order_ == MatrixOrder::kRows ? fewest_rows : 4, 4)) {
      for (const JsonField& number : four.List(4, 4)) numbers.push_back(number);
    }
  } else if (numbers.size() != 16) {
    field.Fail(fmt::format("expected 16 numbers, or lists of four; found {}", numbers.size()));
  } else if (!stated_) {
    field.Fail(R"(16 numbers in one list need the scene's "matrix_order": "columns" if a )"
               R"(translation is the 13th to 15th, or else "rows")");
  }
  Matrix matrix;
  for (std::size_t r = 0; 4 * r < numbers.size(); ++r) {
    const auto at = [&](int c) { return numbers[4 * r + c].Number(-kMaxNumber, kMaxNumber); };
    matrix.rows.at(r) = {at(0), at(1), at(2), at(3)};
  }
  return order_ == MatrixOrder::kRows ? matrix : Transposed(matrix);
}

Matrix MatrixReader::Read(const JsonField& field) { return ReadRows(field, 4); }

Matrix MatrixReader::ReadAffine(const JsonField& field) {
  Matrix matrix = ReadRows(field, 3);
  if (!IsAffineRow(matrix.rows[3])) {
    const bool by_rows = order_ == MatrixOrder::kRows;
    const std::string hint =
        IsAffineRow(Transposed(matrix).rows[3])
            ? fmt::format(R"(, or the scene needs "matrix_order": "{}")",
                          NameOf(by_rows ? MatrixOrder::kColumns : MatrixOrder::kRows))
            : "";
    const std::string cause = "must be [0, 0, 0, 1]; the translation belongs in the last column";
    const std::vector<JsonField> items = field.List(4, 16);
    if (by_rows && items.size() == 4) items[3].Fail(cause + hint);
    field.Fail("its last row " + cause + hint);
  }
  matrix.rows[3] = kAffineRow;
  if (IsSingular(matrix)) field.Fail("it flattens the object, and so has no inverse");
  return matrix;
}

void MatrixReader::Finish() const {
  if (stated_ && !used_) stated_->Fail(R"(the scene has no "matrix", "view" or "projection")");
}

}  // namespace gnomon
