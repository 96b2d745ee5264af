// The kinds of value in a scene file. Each function throws InputError with the value's place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "reference/base/enum_names.h"
#include "reference/json/json_field.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/scene/scene.h"
#include "reference/scene/track.h"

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

// These keep the products of world, view and projection well inside the range of a float.
inline constexpr double kMaxNumber = 1e9;
inline constexpr double kMinLength = 1e-9;

Vec3d ReadVector(const JsonField& field);
Vec3d ReadColor(const JsonField& field);
Vec3d ReadDirection(const JsonField& field);
// A file's path, which the scene gives from its own folder.
std::filesystem::path ReadPath(const JsonField& field, const std::filesystem::path& folder);

// Refuses a known key where it would do nothing.
void Forbid(const JsonField& field, std::string_view key, std::string_view cause);
void ForbidAll(const JsonField& field, std::initializer_list<std::string_view> keys,
               std::string_view cause);

// The functions below take a constant or keyframes, and leave the first keyframe in `value`. They
// change nothing if the owner lacks the key.
void ReadAnimatedVector(const JsonField& owner, std::string_view key, Vec3d& value,
                        Track<Vec3d>& track);
void ReadAnimatedDirection(const JsonField& owner, std::string_view key, Vec3d& value,
                           Track<Vec3d>& track);
void ReadAnimatedColor(const JsonField& owner, std::string_view key, Vec3d& value,
                       Track<Vec3d>& track);
void ReadAnimatedFraction(const JsonField& owner, std::string_view key, double& value,
                          Track<double>& track);
void ReadAnimatedNumber(const JsonField& owner, std::string_view key, double min, double max,
                        double& value, Track<double>& track);
void ReadAnimatedScale(const JsonField& owner, std::string_view key, Vec3d& value,
                       Track<Vec3d>& track);

// For an object or a joint.
template <class Part>
void ReadTransform(const JsonField& field, Part& part) {
  ReadAnimatedScale(field, "scale", part.scale, part.motion.scale);
  ReadAnimatedVector(field, "rotate", part.rotate, part.motion.rotate);
  ReadAnimatedVector(field, "translate", part.translate, part.motion.translate);
  if (const auto value = field.Find("spin")) part.motion.spin = ReadVector(*value);
}

}  // namespace gnomon
