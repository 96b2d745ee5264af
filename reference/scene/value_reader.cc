#include "reference/scene/value_reader.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <vector>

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

namespace {

constexpr std::size_t kMaxKeyframes = 65'536;

Vec3d ReadTriple(const JsonField& field, double min, double max) {
  const std::vector<JsonField> items = field.List(3, 3);
  return {items[0].Number(min, max), items[1].Number(min, max), items[2].Number(min, max)};
}

double ReadFactor(const JsonField& field) {
  const double factor = field.Number(-kMaxNumber, kMaxNumber);
  if (std::abs(factor) < kMinLength) {
    field.Fail(fmt::format("a scale cannot be zero, or nearer to it than {:g}", kMinLength));
  }
  return factor;
}

Vec3d ReadScale(const JsonField& field) {
  const std::vector<JsonField> items = field.IsList() ? field.List(3, 3) : std::vector(3, field);
  return {ReadFactor(items[0]), ReadFactor(items[1]), ReadFactor(items[2])};
}

void CheckScaleStep(const JsonField& field, const Vec3d& from, const Vec3d& to) {
  if (from.x * to.x < 0 || from.y * to.y < 0 || from.z * to.z < 0) {
    field.Fail("the scale would pass through zero on its way from the keyframe before");
  }
}

void CheckDirectionStep(const JsonField& field, const Vec3d& from, const Vec3d& to) {
  if (Length(Normalize(from) + Normalize(to)) < kMinLength) {
    field.Fail("it is opposite to the keyframe before; put one between them to say how it turns");
  }
}

// `check_step` refuses two good values that have a bad one between them.
template <class Value, class Read>
void ReadAnimated(const JsonField& owner, std::string_view key, Value& value, Track<Value>& track,
                  Read read,
                  void (*check_step)(const JsonField&, const Value&, const Value&) = nullptr) {
  const std::optional<JsonField> field = owner.Find(key);
  if (!field) return;
  if (!field->IsObject()) {
    value = read(*field);
    return;
  }
  field->AllowKeys({"keyframes", "loop"});
  if (const auto loop = field->Find("loop")) track.loop = loop->Boolean();
  for (const JsonField& item : field->Get("keyframes").List(1, kMaxKeyframes)) {
    const std::vector<JsonField> pair = item.List(2, 2);
    const Keyframe<Value> next{pair[0].Number(-kMaxSeconds, kMaxSeconds), read(pair[1])};
    if (!track.keyframes.empty()) {
      const Keyframe<Value>& last = track.keyframes.back();
      if (next.time <= last.time) {
        pair[0].Fail(fmt::format("must be later than the keyframe before, at {}", last.time));
      }
      if (check_step != nullptr) check_step(pair[1], last.value, next.value);
    }
    track.keyframes.push_back(next);
  }
  value = track.keyframes.front().value;
}

}  // namespace

Vec3d ReadVector(const JsonField& field) { return ReadTriple(field, -kMaxNumber, kMaxNumber); }

Vec3d ReadColor(const JsonField& field) { return ReadTriple(field, 0, 1); }

Vec3d ReadDirection(const JsonField& field) {
  const Vec3d direction = ReadVector(field);
  if (Length(direction) < kMinLength) field.Fail("a direction cannot have zero length");
  return direction;
}

std::filesystem::path ReadPath(const JsonField& field, const std::filesystem::path& folder) {
  const std::string name = field.Line();
  if (name.empty()) field.Fail("the path is empty");
  return folder / name;
}

void Forbid(const JsonField& field, std::string_view key, std::string_view cause) {
  if (const auto value = field.Find(key)) value->Fail(cause);
}

void ForbidAll(const JsonField& field, std::initializer_list<std::string_view> keys,
               std::string_view cause) {
  for (const std::string_view key : keys) Forbid(field, key, cause);
}

void ReadAnimatedVector(const JsonField& owner, std::string_view key, Vec3d& value,
                        Track<Vec3d>& track) {
  ReadAnimated(owner, key, value, track, ReadVector);
}

void ReadAnimatedDirection(const JsonField& owner, std::string_view key, Vec3d& value,
                           Track<Vec3d>& track) {
  ReadAnimated(owner, key, value, track, ReadDirection, CheckDirectionStep);
}

void ReadAnimatedColor(const JsonField& owner, std::string_view key, Vec3d& value,
                       Track<Vec3d>& track) {
  ReadAnimated(owner, key, value, track, ReadColor);
}

void ReadAnimatedFraction(const JsonField& owner, std::string_view key, double& value,
                          Track<double>& track) {
  ReadAnimatedNumber(owner, key, 0, 1, value, track);
}

void ReadAnimatedNumber(const JsonField& owner, std::string_view key, double min, double max,
                        double& value, Track<double>& track) {
  ReadAnimated(owner, key, value, track,
               [&](const JsonField& field) { return field.Number(min, max); });
}

void ReadAnimatedScale(const JsonField& owner, std::string_view key, Vec3d& value,
                       Track<Vec3d>& track) {
  ReadAnimated(owner, key, value, track, ReadScale, CheckScaleStep);
}

}  // namespace gnomon
