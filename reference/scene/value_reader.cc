#include "reference/scene/value_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace gnomon {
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
