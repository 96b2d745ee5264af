#include <algorithm>
#include <bit>
#include <span>

#include "drivers/protocol/json_mapping.h"
#include "drivers/protocol/schema.h"
#include "reference/base/overloaded.h"
#include "reference/frame/state_fields.h"

namespace gnomon {
namespace {

template <class Value>
bool Identical(const Value& a, const Value& b) {
  return a == b;
}

// Unlike ==, these tell -0 from 0.
bool Identical(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

template <std::size_t Size>
bool Identical(const std::array<float, Size>& a, const std::array<float, Size>& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return Identical(x, y); });
}

class Encoder {
 public:
  explicit Encoder(Bulk bulk = Bulk::kBytes) : bulk_(bulk) {}

  template <class Scalar>
    requires std::is_arithmetic_v<Scalar>
  static Json Encode(Scalar value) {
    return value;
  }

  template <NamedEnum Enum>
  static Json Encode(Enum value) {
    return NameOf(value);
  }

  static Json Encode(OneOf<BufferId, TextureId> auto id) { return int{id}; }

  static Json Encode(SurfaceId id) {
    return id >= 0 ? Json(int{id}) : Json(schema::kTargetSurfaces.at(kTargetColor - id));
  }

  static Json Encode(const std::string& text) { return ValidUtf8(text); }

  static Json Encode(const SpanSeconds& spans) { return spans; }

  static Json Encode(ColorMask mask) {
    std::string letters;
    for (int channel = 0; channel < 4; ++channel) {
      if (Writes(mask, channel)) letters += schema::kChannels[channel];
    }
    return letters;
  }

  Json Encode(const Rect& rect) {
    return Encode(std::array{rect.x, rect.y, rect.width, rect.height});
  }

  Json Encode(const Planes& planes) {
    std::vector<Plane> named;
    for (const Plane plane : ValuesOf<Plane>()) {
      if (planes.Has(plane)) named.push_back(plane);
    }
    return Encode(named);
  }

  template <class Value>
  Json Encode(const std::optional<Value>& value) {
    return value ? Encode(*value) : Json();
  }

  template <std::ranges::range Items>
  Json Encode(const Items& items) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(Encode(item));
    return list;
  }

  template <schema::BulkElement Element>
  Json Encode(const std::vector<Element>& elements) {
    const std::size_t size = elements.size() * sizeof(Element);
    if (bulk_ == Bulk::kBytes) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(elements.data());
      return Json::binary(std::vector(bytes, bytes + size));
    }
    using Scalar = schema::ScalarOf<Element>;
    return Encode(
        std::span(reinterpret_cast<const Scalar*>(elements.data()), size / sizeof(Scalar)));
  }

  template <class... Alternatives>
  Json Encode(const std::variant<Alternatives...>& variant) {
    constexpr auto& kNames = schema::kAlternatives<std::variant<Alternatives...>>;
    static_assert(kNames.size() == sizeof...(Alternatives));
    Json object;
    object[kNames[variant.index()]] =
        std::visit([this](const auto& each) { return this->Encode(each); }, variant);
    return object;
  }

  template <schema::Record Struct>
  Json Encode(const Struct& value) {
    Json object = Json::object();
    const Struct defaults{};
    schema::ForEachMember<Struct>([&](const auto& member) {
      if (member.required || !Identical(value.*member.field, defaults.*member.field)) {
        object[member.key] = this->Encode(value.*member.field);
      }
    });
    if constexpr (std::is_same_v<Struct, Frame>) object["version"] = schema::kFrameVersion;
    return object;
  }

  Json Encode(const SetState& set) {
    Json changes = Json::object();
    ForEachField(
        [&](std::string_view key, const auto& before, const auto& after) {
          if (!Identical(before, after)) changes[key] = this->Encode(after);
        },
        state_, set.state);
    state_ = set.state;
    return changes;
  }

 private:
  Bulk bulk_;
  State state_;
};

Json InEnvelope(std::uint32_t id, Json content) {
  content["protocol"] = kProtocolVersion;
  content["id"] = id;
  return content;
}

}  // namespace

Json ToJson(const DeviceInfo& info) { return Encoder().Encode(info); }

Json ToJson(const Frame& frame, Bulk bulk) { return Encoder(bulk).Encode(frame); }

Json ToJson(const std::vector<ExpectedPlane>& expected) { return Encoder().Encode(expected); }

Json ToJson(std::uint32_t id, const Request& request) {
  return InEnvelope(id, Encoder().Encode(request));
}

Json ToJson(std::uint32_t id, const Reply& reply) {
  return InEnvelope(id, Encoder().Encode(reply));
}

}  // namespace gnomon
