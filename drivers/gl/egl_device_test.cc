// Mesa reads its variables once, so only llvmpipe is opened here.
#include "drivers/gl/egl_device.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "reference/base/input_error.h"

namespace gnomon::gl {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

TEST(EglDevice, NamesTheImplementationAndNotTheDispatcher) {
  for (const ClientApi api : {ClientApi::kOpenGl, ClientApi::kOpenGlEs}) {
    const DeviceInfo info = OpenEglDevice("llvmpipe", api)->Describe();
    EXPECT_THAT(info.renderer, StartsWith("llvmpipe"));
    EXPECT_EQ(info.driver_version.starts_with("OpenGL ES"), api == ClientApi::kOpenGlEs);
    EXPECT_THAT(info.library, ContainsRegex("_dri\\.so|libgallium"));
    EXPECT_TRUE(info.software);
  }
}

TEST(EglDevice, ANumberPastTheLastDeviceIsReported) {
  for (const std::string& number : {std::to_string(EglDevices().size()), std::string(30, '9')}) {
    EXPECT_THAT([&] { OpenEglDevice(number, ClientApi::kOpenGl); },
                ThrowsMessage<std::runtime_error>(HasSubstr("there is no EGL device " + number)));
  }
}

TEST(EglDevice, AnUnknownNameIsBadInput) {
  EXPECT_THROW(OpenEglDevice("-1", ClientApi::kOpenGl), InputError);
  EXPECT_THROW(OpenEglDevice("lavapipe", ClientApi::kOpenGl), InputError);
}

TEST(EglDevice, ARendererThatTheEnvironmentNamesStands) {
  OpenEglDevice("llvmpipe", ClientApi::kOpenGl);
  EXPECT_THAT([] { OpenEglDevice("zink", ClientApi::kOpenGl); },
              ThrowsMessage<std::runtime_error>("GALLIUM_DRIVER selects llvmpipe, not zink"));
}

}  // namespace
}  // namespace gnomon::gl
