#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "conformance/cli/commands.h"
#include "conformance/goldens/png.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/text.h"
#include "conformance/run/selection.h"
#include "reference/frame/capabilities.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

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

DriverReply DrawOn(const DeviceChoice& choice, const Frame& frame) {
  if (!choice.NamesDevice()) return {.captures = Rasterize(frame)};
  const OpenedDevice device = Open(choice);
  if (const auto reason = WhyUnsupported(frame, device.client->info().profile)) {
    throw DeviceUnavailable(fmt::format("{} cannot draw this: it {}", device.launch.name, *reason));
  }
  return device.client->Run(frame);
}

}  // namespace

ExitStatus RenderCommand(const RenderOptions& options) {
  const Frame frame = FrameOfFile(options.scene);
  const std::vector<ImageFile> files = ImageFilesOf(frame);
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &ImageFile::name);
  OutputFolder folder(options.out, "render", names);

  const DriverReply reply = DrawOn(options.device, frame);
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
  folder.Commit();
  for (const std::string& name : names) {
    std::cout << (std::filesystem::path(options.out) / name).string() << '\n';
  }
  return ExitStatus::kSuccess;
}

}  // namespace gnomon
