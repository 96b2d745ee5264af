#include "conformance/tools/cli/painter.h"

#include <fmt/format.h>

#include <utility>

#include "reference/frame/shader_table.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {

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
  if (const auto reason = WhyUnsupported(frame, Profile())) {
    throw DeviceUnavailable(
        fmt::format("{} cannot draw this: it {}", device_->launch.name, *reason));
  }
  return device_->client->Run(frame);
}

}  // namespace gnomon
