#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <cstring>
#include <limits>
#include <utility>

#include "drivers/protocol/json_mapping.h"
#include "drivers/protocol/schema.h"
#include "reference/base/overloaded.h"
#include "reference/frame/state_fields.h"
#include "reference/frame/validate.h"
#include "reference/json/json_field.h"

namespace gnomon {
namespace {

// What must hold of a struct beyond the types of its members.
template <class Struct>
void Check(const JsonField& /*node*/, const Struct& /*value*/) {}

void Check(const JsonField& /*node*/, const Frame& frame) { Validate(frame); }

void Check(const JsonField& node, const TimeRequest& /*request*/) {
  node.Get("iterations").Integer(1, kMaxIterations);
}

void Check(const JsonField& /*node*/, const RecordRequest& request) {
  if (request.expected) Validate(*request.expected, request.frame);
}

template <class Pixel>
void Check(const JsonField& node, const Image<Pixel>& image) {
  const auto count = node.Get("width").Integer<std::size_t>(1, kMaxImageSize) *
                     node.Get("height").Integer<std::size_t>(1, kMaxImageSize);
  if (image.pixels.size() != count) {
    node.Fail(fmt::format("{} by {} is {} pixels, but it has {}", image.width, image.height, count,
                          image.pixels.size()));
  }
}

void Check(const JsonField& node, const DeviceProfile& profile) {
  // No API permits fewer than 4 bits, and a float has no more than 24.
  node.Get("subpixel_bits").Integer(4, 24);
  if (const auto bits = node.Find("subtexel_bits")) bits->Integer(4, 32);
  node.Get("max_image_size").Integer(1, std::numeric_limits<int>::max());
  if (HasStencil(profile) && !profile.capabilities.contains(CapabilityOf(profile.depth_format))) {
    node.Fail("the depth format is not among the capabilities");
  }
  if (std::ranges::count(kUsualFormats, profile.depth_format) == 0) {
    node.Get("depth_format").FailExpecting("d24s8 or d32fs8");
  }
  for (const int samples : {2, 4, kMaxSamples}) {
    const auto patterns = std::ranges::count(profile.sample_positions, samples, std::ranges::ssize);
    if (profile.capabilities.contains(CapabilityOfSamples(samples)) && patterns != 1) {
      node.Fail(fmt::format("it needs one pattern of {} sample positions", samples));
    }
  }
  for (const std::vector<SamplePosition>& pattern : profile.sample_positions) {
    const auto in_pixel = [](const SamplePosition& at) {
      return std::ranges::min(at) >= 0 && std::ranges::max(at) <= 16;
    };
    if (pattern.size() < 2 || !std::ranges::all_of(pattern, in_pixel)) {
      node.Get("sample_positions").FailExpecting("patterns of several positions, from 0 to 16");
    }
  }
}

void Check(const JsonField& node, const DeviceInfo& info) {
  if (info.renderer.empty()) node.Get("renderer").FailExpecting("a name");
}

class Decoder {
 public:
  static void Decode(const JsonField& node, bool& value) { value = node.Boolean(); }
  static void Decode(const JsonField& node, float& value) { value = node.Float(); }
  static void Decode(const JsonField& node, std::string& text) { text = ValidUtf8(node.Text()); }

  template <std::integral Integer>
  static void Decode(const JsonField& node, Integer& value) {
    using Limits = std::numeric_limits<Integer>;
    value = node.Integer(Limits::min(), Limits::max());
  }

  template <NamedEnum Enum>
  static void Decode(const JsonField& node, Enum& value) {
    value = node.Named<Enum>();
  }

  template <OneOf<BufferId, TextureId> Id>
  static void Decode(const JsonField& node, Id& id) {
    int number = 0;
    Decode(node, number);
    id = Id{number};
  }

  static void Decode(const JsonField& node, SurfaceId& id) {
    if (!node.json().is_string()) {
      id = SurfaceId{node.Integer(0, std::numeric_limits<int>::max())};
      return;
    }
    const auto& names = schema::kTargetSurfaces;
    const auto* name = std::ranges::find(names, node.Text());
    if (name == names.end()) node.FailExpecting("a number, target_color or target_depth_stencil");
    id = SurfaceId{kTargetColor - static_cast<int>(name - names.begin())};
  }

  static void Decode(const JsonField& node, ColorMask& mask) {
    unsigned bits = 0;
    for (const char letter : node.Text()) {
      const std::size_t channel = schema::kChannels.find(letter);
      if (channel == std::string_view::npos) node.FailExpecting("letters of \"rgba\"");
      bits |= 1U << channel;
    }
    mask = static_cast<ColorMask>(bits);
  }

  static void Decode(const JsonField& node, SpanSeconds& spans) {
    if (!node.json().is_object()) node.FailExpecting("an object");
    for (const auto& [name, value] : node.json().get_ref<const Json::object_t&>()) {
      const JsonField seconds = node.Get(name);
      if (seconds.Number() < 0) seconds.FailExpecting("a time that is not negative");
      spans[name] = seconds.Number();
    }
  }

  void Decode(const JsonField& node, Rect& rect) {
    std::array<int, 4> numbers{};
    Decode(node, numbers);
    rect = {numbers[0], numbers[1], numbers[2], numbers[3]};
  }

  void Decode(const JsonField& node, Planes& planes) {
    std::set<Plane> named;
    Decode(node, named);
    planes = {.color = named.contains(Plane::kColor),
              .depth = named.contains(Plane::kDepth),
              .stencil = named.contains(Plane::kStencil)};
  }

  template <class Value>
  void Decode(const JsonField& node, std::optional<Value>& value) {
    value.reset();
    if (!node.json().is_null()) Decode(node, value.emplace());
  }

  template <class Item, std::size_t Size>
  void Decode(const JsonField& node, std::array<Item, Size>& items) {
    if (node.ItemCount() != Size) node.FailExpecting(fmt::format("{} numbers", Size));
    for (std::size_t i = 0; i < Size; ++i) Decode(node.Item(i), items[i]);
  }

  template <class Item>
  void Decode(const JsonField& node, std::set<Item>& items) {
    std::vector<Item> list;
    Decode(node, list);
    items = {list.begin(), list.end()};
  }

  template <class Item>
  void Decode(const JsonField& node, std::vector<Item>& items) {
    // Before they are made, since a command takes far more memory than its text does.
    if (std::is_same_v<Item, Command> && node.ItemCount() > kMaxCommands) {
      node.FailExpecting(fmt::format("at most {}", kMaxCommands));
    }
    for (std::size_t i = 0; i < node.ItemCount(); ++i) Decode(node.Item(i), items.emplace_back());
  }

  template <schema::BulkElement Element>
  void Decode(const JsonField& node, std::vector<Element>& elements) {
    using Scalar = schema::ScalarOf<Element>;
    const bool packed = node.json().is_binary();
    const std::size_t count = packed ? node.json().get_binary().size() : node.ItemCount();
    const std::size_t per_element = sizeof(Element) / (packed ? 1 : sizeof(Scalar));
    if (count % per_element != 0) {
      node.Fail(fmt::format("its length, {}, is not a multiple of {}", count, per_element));
    }
    elements.resize(count / per_element);
    if (packed) {
      if (count > 0) std::memcpy(elements.data(), node.json().get_binary().data(), count);
      return;
    }
    auto* scalars = reinterpret_cast<Scalar*>(elements.data());
    for (std::size_t i = 0; i < count; ++i) Decode(node.Item(i), scalars[i]);
  }

  template <class... Alternatives>
  void Decode(const JsonField& node, std::variant<Alternatives...>& variant) {
    constexpr auto& kNames = schema::kAlternatives<std::variant<Alternatives...>>;
    const std::size_t chosen = node.OnlyKey(kNames);
    const JsonField content = node.Get(kNames[chosen]);
    std::size_t index = 0;
    ((index++ == chosen ? Decode(content, variant.template emplace<Alternatives>()) : void()), ...);
  }

  template <schema::Record Struct>
  void Decode(const JsonField& node, Struct& value) {
    std::vector<std::string_view> keys;
    if constexpr (std::is_same_v<Struct, Frame>) {
      node.Get(keys.emplace_back("version")).RequireVersion(schema::kFrameVersion);
    }
    schema::ForEachMember<Struct>([&](const auto& member) { keys.push_back(member.key); });
    node.AllowKeys(keys);
    schema::ForEachMember<Struct>([&](const auto& member) {
      if (member.required || node.Find(member.key)) {
        this->Decode(node.Get(member.key), value.*member.field);
      }
    });
    Check(node, value);
  }

  void Decode(const JsonField& node, SetState& set) {
    std::vector<std::string_view> keys;
    ForEachField([&](std::string_view key) { keys.push_back(key); });
    node.AllowKeys(keys);
    ForEachField(
        [&](std::string_view key, auto& field) {
          if (const auto value = node.Find(key)) this->Decode(*value, field);
        },
        state_);
    set.state = state_;
  }

 private:
  State state_;
};

template <class Value>
Value FromJson(const Json& json) {
  Value value{};
  Decoder().Decode(JsonField(json), value);
  return value;
}

template <class Content>
Message<Content> MessageFromJson(Json json) {
  const JsonField root(json);
  root.Get("protocol").RequireVersion(kProtocolVersion);
  std::uint32_t id = 0;
  Decoder::Decode(root.Get("id"), id);
  json.erase("protocol");
  json.erase("id");
  return {id, FromJson<Content>(json)};
}

}  // namespace

FrameFile FrameFileFromJson(Json json) {
  Json rest = Json::object();
  if (json.contains(kExpectedKey)) {
    rest[kExpectedKey] = std::move(json[kExpectedKey]);
    json.erase(kExpectedKey);
  }
  FrameFile file{FromJson<Frame>(json)};  // First, as it checks the version.
  if (const auto list = JsonField(rest).Find(kExpectedKey)) Decoder().Decode(*list, file.expected);
  return file;
}

Message<Request> RequestFromJson(Json json) { return MessageFromJson<Request>(std::move(json)); }

Message<Reply> ReplyFromJson(Json json) { return MessageFromJson<Reply>(std::move(json)); }

}  // namespace gnomon
