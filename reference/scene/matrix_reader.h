#pragma once

#include <cstdint>
#include <optional>

#include "reference/base/enum_names.h"
#include "reference/json/json_field.h"
#include "reference/math/matrix.h"

namespace gnomon {

// What each four numbers are, of a matrix for column vectors.
enum class MatrixOrder : std::uint8_t { kRows, kColumns };
constexpr auto NamesOf(MatrixOrder /*tag*/) { return Names("rows", "columns"); }

// Reads a scene's matrices in its "matrix_order". Each function throws InputError with the place.
class MatrixReader {
 public:
  explicit MatrixReader(const JsonField& root);

  Matrix Read(const JsonField& field);
  // With an inverse. Its last row may be left out.
  Matrix ReadAffine(const JsonField& field);

  // Refuses an order that no matrix was read in.
  void Finish() const;

 private:
  Matrix ReadRows(const JsonField& field, std::size_t fewest_rows);

  std::optional<JsonField> stated_;
  MatrixOrder order_;
  bool used_ = false;
};

}  // namespace gnomon
