#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "conformance/cli/commands.h"
#include "conformance/cli/progress_bar.h"
#include "conformance/goldens/png.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/text.h"
#include "conformance/run/selection.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"
#include "reference/frame/capabilities.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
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

// The oracle, or one driver process for all frames.
class Painter {
 public:
  explicit Painter(const DeviceChoice& choice) {
    if (choice.NamesDevice()) device_.emplace(Open(choice));
  }

  DriverReply Draw(const Frame& frame) {
    if (!device_) return {.captures = Rasterize(frame)};
    if (const auto reason = WhyUnsupported(frame, device_->client->info().profile)) {
      throw DeviceUnavailable(
          fmt::format("{} cannot draw this: it {}", device_->launch.name, *reason));
    }
    return device_->client->Run(frame);
  }

 private:
  std::optional<OpenedDevice> device_;
};

// A scene file's frames. One Renderer makes them all, so each caster is built once.
class Film {
 public:
  explicit Film(const RenderOptions& options) : path_(options.scene) {
    if (IsFrameFile(path_)) {
      throw InputError(path_ + ": a frame file has no time; --time and --frames need a scene");
    }
    scene_ = ReadScene(path_);
    start_ = options.time.value_or(scene_.time);
  }

  Frame FrameAfter(double seconds) {
    scene_.time = start_ + seconds;
    try {
      return renderer_.Render(scene_);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: at time {}: {}", path_, scene_.time, error.what()));
    }
  }

 private:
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
    Frame frame = film.FrameAfter(i / options.fps);
    // Reading depth and stencil back would cost a device more than drawing does.
    std::erase_if(frame.commands, [](const Command& command) {
      const auto* capture = std::get_if<Capture>(&command);
      return capture != nullptr && !capture->planes.color;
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

ExitStatus RenderMoment(const RenderOptions& options) {
  const Frame frame = options.time ? Film(options).FrameAfter(0) : FrameOfFile(options.scene);
  const std::vector<ImageFile> files = ImageFilesOf(frame);
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &ImageFile::name);
  OutputFolder folder(options.out, "render", names);

  const DriverReply reply = Painter(options.device).Draw(frame);
  std::cerr << Printable(reply.log);
  if (reply.failure) {
    std::cerr << "gnomon: " << PrintableLine(reply.failure->message) << '\n';
    return ExitStatus::kFailure;
  }
  for (const ImageFile& file : files) {
    const CapturedPlanes& capture = reply.captures[file.capture];
    folder.Write(file.name, file.plane == Plane::kColor ? EncodePng(capture.color)
                                                        : EncodePng(capture.stencil));
  }
  return Publish(folder, names, options.out);
}

}  // namespace

ExitStatus RenderCommand(const RenderOptions& options) {
  CheckOptions(options);
  return options.frames ? RenderSequence(options, *options.frames) : RenderMoment(options);
}

}  // namespace gnomon
