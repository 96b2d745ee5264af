#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/run/device/open_device.h"
#include "conformance/run/goldens/png.h"
#include "conformance/run/output/output.h"
#include "conformance/run/selection.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/progress.h"
#include "conformance/tools/report/text.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/shader_table.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/render/selection.h"
#include "reference/scene/animation.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// The oracle, or one driver process for all frames.
class Painter {
 public:
  explicit Painter(const DeviceChoice& choice);

  DeviceProfile Profile() const;

  // A frame with a shader that the device cannot run is drawn by the oracle, and the first such
  // reply's log says so. Throws DeviceUnavailable if the device lacks anything else.
  DriverReply Draw(const Frame& frame);

 private:
  std::optional<OpenedDevice> device_;
  bool fell_back_ = false;
};

Painter::Painter(const DeviceChoice& choice) {
  if (choice.NamesDevice()) device_.emplace(Open(choice));
}

DeviceProfile Painter::Profile() const {
  return device_ ? device_->client->info().profile : OracleProfile();
}

DriverReply Painter::Draw(const Frame& frame) {
  if (!device_) return {.captures = Rasterize(frame)};
  const std::optional<std::string> shader = OracleOnlyShader(frame);
  if (shader && !Profile().capabilities.contains(Capability::kTableShaders)) {
    DriverReply reply{.captures = Rasterize(frame)};
    if (!std::exchange(fell_back_, true)) {
      reply.log = fmt::format("gnomon: {} cannot run the shader \"{}\", so the oracle draws this\n",
                              device_->launch.name, *shader);
    }
    return reply;
  }
  const std::string refusal = device_->launch.name + " cannot draw this: ";
  if (const auto reason = WhyUnsupported(frame, Profile())) {
    throw DeviceUnavailable(refusal + "it " + *reason);
  }
  DriverReply reply = device_->client->Run(frame);
  if (reply.failure && reply.failure->kind == DriverFailure::Kind::kUnsupported) {
    throw DeviceUnavailable(refusal + PrintableLine(reply.failure->message));
  }
  return reply;
}

constexpr int kMaxFrames = 100'000;  // Their numbers have five digits.

constexpr int kMostPicturesAtOnce = 8;

struct RenderArguments {
  std::string scene{};
  DeviceChoice device{};
  std::string out = "gnomon-render";
  std::optional<double> time{};  // In place of the scene's own; a sequence starts there.
  std::optional<int> frames{};
  double fps = 25;
  std::string format = "png";
  std::string pick{};  // X,Y
};

struct ImageFile {
  std::string name{};
  std::size_t capture = 0;
  Plane plane = Plane::kColor;
};

// A file is named for its capture, and for its plane too if the capture gives two files.
std::vector<ImageFile> ImageFilesOf(const Frame& frame) {
  std::vector<ImageFile> files;
  std::size_t index = 0;
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr) continue;
    const Planes& planes = capture->planes;
    const auto add = [&](Plane plane) {
      files.push_back({planes.color && planes.stencil
                           ? fmt::format("{}.{}.png", capture->name, NameOf(plane))
                           : capture->name + ".png",
                       index, plane});
    };
    if (planes.color) add(Plane::kColor);
    if (planes.stencil) add(Plane::kStencil);
    ++index;
  }
  return files;
}

// A scene file's frames. One Renderer makes them all, so each caster is built once.
class Film {
 public:
  explicit Film(const RenderArguments& arguments) : path_(arguments.scene) {
    if (HoldsFrame(path_)) {
      throw InputError(path_ +
                       ": a frame file has no time; --time, --frames and --pick need a scene");
    }
    scene_ = ReadScene(path_);
    if (arguments.time || arguments.frames) PlayModels(scene_.objects);
    start_ = arguments.time.value_or(scene_.time);
  }

  Frame FrameAfter(double seconds, const DeviceProfile& device) {
    const std::optional<std::string> no_shadows = WhyShadowsAreOff(device);
    if (no_shadows && CastsShadows(scene_.shadow)) {
      throw DeviceUnavailable(*no_shadows + R"(; "shadow": {"technique": "none"} does without)");
    }
    return Made(seconds, [&] {
      return no_shadows ? renderer_.RenderUnshadowed(scene_) : renderer_.Render(scene_);
    });
  }

  Frame Selection() {
    return Made(0, [&] { return SelectionFrame(scene_); });
  }

  const Scene& scene() const { return scene_; }

 private:
  template <class Make>
  Frame Made(double seconds, Make make) {
    scene_.time = start_ + seconds;
    try {
      return make();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: at time {}: {}", path_, scene_.time, error.what()));
    }
  }

  std::string path_;
  Scene scene_;
  double start_ = 0;
  Renderer renderer_;
};

std::string EncodePpm(const Image<Rgba8>& image) {
  std::string bytes = fmt::format("P6\n{} {}\n255\n", image.width, image.height);
  const std::size_t header = bytes.size();
  bytes.resize(header + 3 * image.pixels.size());
  char* next = bytes.data() + header;
  for (const Rgba8& pixel : image.pixels) {
    std::memcpy(next, pixel.data(), 3);
    next += 3;
  }
  return bytes;
}

ExitStatus Publish(OutputFolder& folder, const std::vector<std::string>& names,
                   const std::filesystem::path& out) {
  ThrowIfInterrupted();
  folder.Commit();
  for (const std::string& name : names) std::cout << (out / name).string() << '\n';
  return ExitStatus::kSuccess;
}

// Reading depth and stencil back would cost a device more than drawing does.
Frame ColorAlone(Frame frame) {
  std::erase_if(frame.commands, [](const Command& command) {
    const auto* capture = std::get_if<Capture>(&command);
    return capture != nullptr && capture->name != "color";
  });
  return frame;
}

ExitStatus RenderSequence(const RenderArguments& arguments, int frames) {
  Film film(arguments);
  std::vector<std::string> names(frames);
  for (int i = 0; i < frames; ++i) names[i] = fmt::format("frame-{:05}.{}", i, arguments.format);
  DeferInterruptions();
  OutputFolder folder(arguments.out, "render", names);

  Painter painter(arguments.device);
  Progress progress(frames, "frames");
  using Picture = std::pair<int, Image<Rgba8>>;  // With its frame's number.
  int next = 0;
  const auto draw = [&](tbb::flow_control& flow) -> Picture {
    ThrowIfInterrupted();
    if (next < frames) {
      DriverReply reply =
          painter.Draw(ColorAlone(film.FrameAfter(next / arguments.fps, painter.Profile())));
      progress.Print(std::cerr, Printable(reply.log));
      if (!reply.failure) {
        progress.Advance();
        return {next++, std::move(reply.captures.back().color)};
      }
      progress.Print(std::cerr, fmt::format("gnomon: frame {}: {}\n", next,
                                            PrintableLine(reply.failure->message)));
    }
    flow.stop();
    return {};
  };
  const auto write = [&](const Picture& picture) {
    const auto& [number, color] = picture;
    folder.Write(names[number], arguments.format == "ppm" ? EncodePpm(color) : EncodePng(color));
  };
  // Pictures are encoded while the next ones are drawn.
  tbb::parallel_pipeline(std::min(kMostPicturesAtOnce, tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, Picture>(tbb::filter_mode::serial_in_order, draw) &
                             tbb::make_filter<Picture, void>(tbb::filter_mode::parallel, write));
  if (next < frames) return ExitStatus::kFailure;
  progress.Finish();
  return Publish(folder, names, arguments.out);
}

// None if the driver failed.
std::optional<Captures> DrawAndTell(Painter& painter, const Frame& frame) {
  DriverReply reply = painter.Draw(frame);
  std::cerr << Printable(reply.log);
  if (!reply.failure) return std::move(reply.captures);
  std::cerr << "gnomon: " << PrintableLine(reply.failure->message) << '\n';
  return std::nullopt;
}

ExitStatus WriteImages(Painter& painter, const Frame& frame, const std::string& out) {
  const std::vector<ImageFile> files = ImageFilesOf(frame);
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &ImageFile::name);
  DeferInterruptions();
  OutputFolder folder(out, "render", names);

  const std::optional<Captures> captures = DrawAndTell(painter, frame);
  if (!captures) return ExitStatus::kFailure;
  for (const ImageFile& file : files) {
    const CapturedPlanes& capture = (*captures)[file.capture];
    folder.Write(file.name, file.plane == Plane::kColor ? EncodePng(capture.color)
                                                        : EncodePng(capture.stencil));
  }
  return Publish(folder, names, out);
}

ExitStatus RenderMoment(const RenderArguments& arguments) {
  if (HoldsFrame(arguments.scene) && !arguments.time) {
    const Frame frame = ReadFrameFile(arguments.scene);
    Painter painter(arguments.device);
    if (const auto shader = OracleOnlyShader(frame); shader && !BuiltInShaders().Find(*shader)) {
      throw InputError(
          fmt::format("{}: the shader \"{}\" is not built in", arguments.scene, *shader));
    }
    return WriteImages(painter, frame, arguments.out);
  }
  Film film(arguments);
  Painter painter(arguments.device);
  return WriteImages(painter, film.FrameAfter(0, painter.Profile()), arguments.out);
}

ExitStatus Pick(const RenderArguments& arguments, const Pixel& pixel) {
  Film film(arguments);
  const Frame frame = film.Selection();
  RequireInside("--pick", pixel, frame.target);
  Painter painter(arguments.device);
  const std::optional<Captures> captures = DrawAndTell(painter, frame);
  if (!captures) return ExitStatus::kFailure;
  const std::uint32_t number = ObjectNumberOf(captures->back().color.at(pixel.x, pixel.y));
  const std::string object = DescribeObject(film.scene(), number);
  if (object.empty()) {
    std::cerr << "gnomon: the device drew the number " << number << ", which no object has\n";
    return ExitStatus::kFailure;
  }
  std::cout << number << ' ' << PrintableLine(object) << '\n';
  return ExitStatus::kSuccess;
}

ExitStatus Render(const RenderArguments& arguments) {
  if (!arguments.pick.empty()) return Pick(arguments, ParsePixel("--pick", arguments.pick));
  return arguments.frames ? RenderSequence(arguments, *arguments.frames) : RenderMoment(arguments);
}

}  // namespace

Subcommand RenderCommand() {
  const auto given = std::make_shared<RenderArguments>();
  const Options own{
      TextOption("--out", given->out, "DIR", "For color.png and stencil-N.png"),
      NumberOption("--time", given->time, "SECONDS", -kMaxSeconds, kMaxSeconds,
                   "The moment to draw; by default the scene's own"),
      NumberOption("--frames", given->frames, "N", 1, kMaxFrames,
                   "Write frame-00000.png and so on, from --time"),
      NumberOption("--fps", given->fps, "F", 0.001, 100'000.0, "Frames for each second")
          .Needs("--frames"),
      ChoiceOption("--format", given->format, {"png", "ppm"}, "Of the frames").Needs("--frames"),
      TextOption("--pick", given->pick, "X,Y", "Name the object at this pixel; write nothing")
          .Excludes("--frames")
          .Excludes("--out")};
  return {.name = "render",
          .summary = "Draw a scene, or a sequence of its frames",
          .options =
              Joined({{TextOption("scene", given->scene, "FILE", "A scene, a model or a frame file")
                           .Required()},
                      DeviceOptions(given->device, "the oracle"),
                      own}),
          .examples = {"gnomon render room.json --driver osmesa --out pictures",
                       "gnomon render cow.obj", "gnomon render room.json --pick 120,80",
                       "gnomon render room.json --frames 100 --fps 25 --out film",
                       "ffmpeg -framerate 25 -i film/frame-%05d.png film.mp4"},
          .action = [given] { return Render(*given); }};
}

}  // namespace gnomon
