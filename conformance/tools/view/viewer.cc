#include "conformance/tools/view/viewer.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <numbers>
#include <utility>

#include "conformance/run/assessment.h"
#include "conformance/run/goldens/png.h"
#include "conformance/run/repeats.h"
#include "conformance/run/result.h"
#include "conformance/tools/report/page_parts.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"
#include "reference/base/input_error.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/render/selection.h"
#include "reference/scene/scene.h"
#include "reference/shadow/planar_server.h"

namespace gnomon {
namespace {

struct Shot {
  Captures oracle{};
  DepthFormat own_format = DepthFormat::kD24S8;  // For a scene that names none.
  Captures device{};                             // Empty if there is none, or it gave no picture.
  std::optional<Verdict> verdict{};              // None if nothing was judged.
  std::string detail{};
  std::string log{};
  Judgement judgement{};
};

// With `judge` false, the device only draws.
Shot Shoot(const Frame& frame, const std::optional<DeviceUnderTest>& device, bool judge) {
  if (!device) return {.oracle = Rasterize(frame)};
  Shot shot{.oracle = Rasterize(frame, OptionsLike(device->profile)),
            .own_format = device->profile.depth_format};
  const std::optional<Frame> faulty =
      device->fault ? std::optional(device->fault(frame)) : std::nullopt;
  const Frame& sent = faulty ? *faulty : frame;
  for (const Frame* each : {&frame, &sent}) {
    if (const auto reason = WhyUnsupported(*each, device->profile)) {
      shot.verdict = Verdict::kUnsupported;
      shot.detail = *reason;
      return shot;
    }
  }
  DriverReply reply = device->replay(sent);
  shot.log = std::move(reply.log);
  if (reply.failure) {
    shot.verdict = VerdictOf(reply.failure->kind);
    shot.detail = reply.failure->message;
    return shot;
  }
  shot.device = std::move(reply.captures);
  if (!judge) return shot;
  Assessment found = Assess(frame, device->profile, shot.device);
  shot.verdict = found.verdict;
  shot.detail = std::move(found.detail);
  shot.judgement = {std::move(found.findings), found.free_pixel_share};
  return shot;
}

// The oracle's image of object numbers.
Image<Rgba8> ObjectNumbers(const Scene& scene) {
  return Rasterize(SelectionFrame(scene)).back().color;
}

using nlohmann::json;

// A plane of a capture.
struct Layer {
  std::string name{};
  std::size_t capture = 0;
  Plane plane = Plane::kColor;
  const Finding* finding = nullptr;
};

// The finished picture first.
std::vector<Layer> LayersOf(const Shot& shot) {
  std::vector<Layer> layers;
  for (std::size_t i = 0; i < shot.oracle.size(); ++i) {
    const std::string& capture = shot.oracle[i].name;
    for (const Plane plane : ValuesOf<Plane>()) {
      if (PlaneBytes(shot.oracle[i], plane).empty()) continue;
      Layer layer{capture, i, plane};
      if (!capture.starts_with(NameOf(plane))) layer.name += fmt::format(": {}", NameOf(plane));
      for (const Finding& finding : shot.judgement.findings) {
        if (finding.capture == i && finding.plane == plane) layer.finding = &finding;
      }
      layers.insert(layer.name == "color" ? layers.begin() : layers.end(), layer);
    }
  }
  return layers;
}

// A line of JSON, then the arrays whose lengths it gives: see `Shot` in viewer.js.
std::string ShotMessage(const Shot& shot, const Scene& scene, const Query& query) {
  const std::vector<Layer> layers = LayersOf(shot);
  const auto wanted = std::ranges::find(layers, query.Text("layer"), &Layer::name);
  const Layer& layer = wanted == layers.end() ? layers.at(0) : *wanted;
  json header{{"width", scene.width},
              {"height", scene.height},
              {"layer", layer.name},
              {"plane", NameOf(layer.plane)},
              {"format", NameOf(scene.target.depth_format.value_or(shot.own_format))},
              {"verdict", shot.verdict ? NameOf(*shot.verdict) : ""},
              {"detail", Printable(shot.detail)},
              {"log", Printable(shot.log)},
              {"freeShare", shot.judgement.free_pixel_share}};
  for (const Layer& each : layers) {
    header["layers"].push_back(
        {{"name", each.name}, {"wrong", each.finding != nullptr ? each.finding->wrong_pixels : 0}});
  }

  std::string arrays;
  const auto add = [&](const char* name, std::span<const unsigned char> bytes) {
    header["lengths"][name] = bytes.size();
    arrays.append(bytes.begin(), bytes.end());
  };
  add("oracle", PlaneBytes(shot.oracle[layer.capture], layer.plane));
  add("device", shot.device.empty() ? std::span<const unsigned char>{}
                                    : PlaneBytes(shot.device[layer.capture], layer.plane));
  std::vector<unsigned char> marks;
  if (layer.finding != nullptr) {
    for (const PixelMark mark : layer.finding->marks.pixels) {
      marks.push_back(static_cast<unsigned char>(mark));
    }
  }
  add("marks", marks);
  std::vector<unsigned char> selected;
  if (const double number = query.Number("selected", 0, 1 << 24); number > 0) {
    for (const Rgba8& pixel : ObjectNumbers(scene).pixels) {
      selected.push_back(ObjectNumberOf(pixel) == number ? 1 : 0);
    }
  }
  add("selected", selected);
  return header.dump() + '\n' + arrays;
}

// What `gnomon render` writes as color.png.
std::string ColorPng(const Shot& shot, bool of_device) {
  const Captures& captures = of_device ? shot.device : shot.oracle;
  const auto color = std::ranges::find(captures, "color", &CapturedPlanes::name);
  if (color == captures.end()) throw InputError("the device drew nothing: " + shot.detail);
  return EncodePng(color->color);
}

// What takes the place of a camera of raw matrices once the page moves it; otherwise null.
json MovableCamera(const Camera& camera) {
  if (!camera.lens || !camera.axes) return {};
  const auto list = [](const Vec3d& v) { return json{v.x, v.y, v.z}; };
  json movable{{"position", list(camera.position)},
               {"right", list(camera.axes->right)},
               {"up", list(camera.axes->up)},
               {"forward", list(camera.axes->forward)},
               {"fov_y", 360 / std::numbers::pi * std::atan(1 / camera.lens->scale_y)},
               {"near", camera.near_distance}};
  if (camera.far_distance) movable["far"] = *camera.far_distance;
  return movable;
}

// What the page cannot tell from a scene file: see `Traits` in scene.js.
json TraitsOf(const Mesh& mesh) {
  json traits{{"uvs", !mesh.uvs.empty()}, {"flat", true}};
  try {
    SplitIntoPlanes(mesh);
  } catch (const InputError&) {
    traits["flat"] = false;
  }
  return traits;
}

// Those of each built-in shape, and of each object with a mesh.
json TraitsOf(const Scene& scene) {
  json traits{{"objects", json::array()}};
  for (const Shape shape : ValuesOf<Shape>()) {
    traits["shapes"][std::string(NameOf(shape))] = TraitsOf(MakeShape(shape));
  }
  std::map<const Mesh*, json> of_meshes;
  for (const PlacedObject& placed : PlaceObjects(scene)) {
    json& known = of_meshes[placed.object->mesh.get()];
    if (known.is_null()) known = TraitsOf(*placed.object->mesh);
    json& own = traits["objects"].emplace_back(known);
    // A pose may bend it, so only the scene's own word counts.
    if (placed.object->skin.model) own["flat"] = placed.object->shadow.receives;
  }
  return traits;
}

// The body is the file. That of a .coor file goes on with its .poly file, from the byte `poly`.
std::string TakeUpload(SceneStore& store, const Query& query) {
  Upload upload{.name = query.Text("name"), .bytes = query.body};
  if (query.parameters.contains("poly")) {
    const auto start =
        static_cast<std::size_t>(query.Number("poly", 0, static_cast<double>(query.body.size())));
    upload.poly = upload.bytes.substr(start);
    upload.bytes = upload.bytes.substr(0, start);
  }
  const UploadedModel model = store.Add(upload);
  const auto& [middle, size] = model.extent;
  return json{{"name", model.name},
              {"middle", {middle.x, middle.y, middle.z}},
              {"size", size},
              {"traits", TraitsOf(model.mesh)}}
      .dump();
}

std::string ViewerPage(SceneStore& store, const std::string& scene_name,
                       const std::string& device_line) {
  const Scene scene = store.Read(store.original());
  const TemplateData page{.texts = {{"name", scene_name},
                                    {"scene", store.original()},
                                    {"movable", MovableCamera(scene.camera).dump()},
                                    {"traits", TraitsOf(scene).dump()},
                                    {"limit", std::to_string(kMaxRequestBytes)}},
                          .sections = {{"device", IfAny(device_line)}, {"palette", {Palette()}}}};
  return FillTemplate("{{>viewer.html}}", page);
}

}  // namespace

Site ViewerSite(SceneStore& store, const std::string& scene_name,
                const std::optional<DeviceUnderTest>& device, const std::string& device_line) {
  const auto renderer = std::make_shared<Renderer>();
  Site site{.page = ViewerPage(store, scene_name, device_line)};
  site.actions["/draw"] = [&store, renderer, device](const Query& query) {
    const Scene scene = store.Read(query.body);
    const bool judge = query.Number("judge", 0, 1) > 0;
    return ShotMessage(Shoot(renderer->Render(scene), device, judge), scene, query);
  };
  site.actions["/png"] = [&store, renderer, device](const Query& query) {
    const bool of_device = query.Text("source") == "device";
    const Frame frame = renderer->Render(store.Read(query.body));
    return ColorPng(Shoot(frame, of_device ? device : std::nullopt, false), of_device);
  };
  site.actions["/pick"] = [&store](const Query& query) {
    const Scene scene = store.Read(query.body);
    const auto x = static_cast<int>(query.Number("x", 0, scene.width - 1));
    const auto y = static_cast<int>(query.Number("y", 0, scene.height - 1));
    return std::to_string(ObjectNumberOf(ObjectNumbers(scene).at(x, y)));
  };
  site.actions["/upload"] = [&store](const Query& query) { return TakeUpload(store, query); };
  return site;
}

}  // namespace gnomon
