#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "conformance/cli/commands.h"
#include "conformance/cli/painter.h"
#include "conformance/cli/pixel_option.h"
#include "conformance/cli/progress_bar.h"
#include "conformance/goldens/png.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/text.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/shader_table.h"
#include "reference/render/render.h"
#include "reference/render/selection.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

constexpr int kMaxFrames = 100'000;  // Their numbers have five digits.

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
  explicit Film(const RenderOptions& options) : path_(options.scene) {
    if (IsFrameFile(path_)) {
      throw InputError(path_ +
                       ": a frame file has no time; --time, --frames and --pick need a scene");
    }
    scene_ = ReadScene(path_);
    start_ = options.time.value_or(scene_.time);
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

// Written so that a NaN is outside every range.
void RequireWithin(std::string_view option, double value, double min, double max) {
  if (value >= min && value <= max) return;
  throw InputError(fmt::format("{}: must be from {:g} to {:g}", option, min, max));
}

void CheckOptions(const RenderOptions& options) {
  RequireWithin("--time", options.time.value_or(0), -kMaxSeconds, kMaxSeconds);
  RequireWithin("--frames", options.frames.value_or(1), 1, kMaxFrames);
  RequireWithin("--fps", options.fps, 0.001, 100'000);
  if (options.format != "png" && options.format != "ppm") {
    throw InputError("--format: must be png or ppm");
  }
}

std::string EncodePpm(const Image<Rgba8>& image) {
  std::string bytes = fmt::format("P6\n{} {}\n255\n", image.width, image.height);
  for (const Rgba8& pixel : image.pixels) bytes.append(pixel.begin(), pixel.begin() + 3);
  return bytes;
}

ExitStatus Publish(OutputFolder& folder, const std::vector<std::string>& names,
                   const std::filesystem::path& out) {
  folder.Commit();
  for (const std::string& name : names) std::cout << (out / name).string() << '\n';
  return ExitStatus::kSuccess;
}

ExitStatus RenderSequence(const RenderOptions& options, int frames) {
  Film film(options);
  std::vector<std::string> names(frames);
  for (int i = 0; i < frames; ++i) names[i] = fmt::format("frame-{:05}.{}", i, options.format);
  OutputFolder folder(options.out, "render", names);

  Painter painter(options.device);
  ProgressBar bar(frames, "frames");
  for (int i = 0; i < frames; ++i) {
    Frame frame = film.FrameAfter(i / options.fps, painter.Profile());
    // Reading depth and stencil back would cost a device more than drawing does.
    std::erase_if(frame.commands, [](const Command& command) {
      const auto* capture = std::get_if<Capture>(&command);
      return capture != nullptr && capture->name != "color";
    });
    const DriverReply reply = painter.Draw(frame);
    bar.Print(Printable(reply.log));
    if (reply.failure) {
      bar.Print(fmt::format("gnomon: frame {}: {}\n", i, PrintableLine(reply.failure->message)));
      return ExitStatus::kFailure;
    }
    const Image<Rgba8>& color = reply.captures.back().color;
    folder.Write(names[i], options.format == "ppm" ? EncodePpm(color) : EncodePng(color));
    bar.Advance();
  }
  return Publish(folder, names, options.out);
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

ExitStatus RenderMoment(const RenderOptions& options) {
  if (IsFrameFile(options.scene) && !options.time) {
    const Frame frame = ReadFrameFile(options.scene);
    Painter painter(options.device);
    if (const auto shader = OracleOnlyShader(frame); shader && !BuiltInShaders().Find(*shader)) {
      throw InputError(
          fmt::format("{}: the shader \"{}\" is not built in", options.scene, *shader));
    }
    return WriteImages(painter, frame, options.out);
  }
  Film film(options);
  Painter painter(options.device);
  return WriteImages(painter, film.FrameAfter(0, painter.Profile()), options.out);
}

ExitStatus Pick(const RenderOptions& options, const Pixel& pixel) {
  Film film(options);
  const Frame frame = film.Selection();
  RequireInside("--pick", pixel, frame.target);
  Painter painter(options.device);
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

}  // namespace

ExitStatus RenderCommand(const RenderOptions& options) {
  CheckOptions(options);
  if (!options.pick.empty()) return Pick(options, ParsePixel("--pick", options.pick));
  return options.frames ? RenderSequence(options, *options.frames) : RenderMoment(options);
}

}  // namespace gnomon
