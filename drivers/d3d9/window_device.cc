#include "drivers/d3d9/window_device.h"

#include "drivers/common/device.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d9/display_lock.h"
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {
namespace {

constexpr std::chrono::seconds kPatience{10};

// Frames are drawn off screen, so a window's back buffer need only exist.
constexpr UINT kBackBufferSide = 16;

D3DPRESENT_PARAMETERS ParametersFor(HWND window, const D3DDISPLAYMODE& mode, bool full_screen) {
  D3DPRESENT_PARAMETERS parameters;
  ZeroMemory(&parameters, sizeof parameters);
  parameters.BackBufferWidth = full_screen ? mode.Width : kBackBufferSide;
  parameters.BackBufferHeight = full_screen ? mode.Height : kBackBufferSide;
  parameters.BackBufferFormat = mode.Format;
  parameters.BackBufferCount = 1;
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.hDeviceWindow = window;
  parameters.Windowed = full_screen ? FALSE : TRUE;
  PresentWithoutWaiting(parameters);
  return parameters;
}

}  // namespace

WindowDevice::WindowDevice(const Adapter& adapter, bool full_screen)
    : lock_(full_screen),
      parameters_(ParametersFor(window_.handle(), adapter.DisplayMode(), full_screen)) {
  if (full_screen) WaitForFocus();
  device_ = adapter.NewDevice(parameters_);
}

WindowDevice::~WindowDevice() {
  if (in_scene_) device_->EndScene();
}

void WindowDevice::EnterScene() {
  if (Changes(in_scene_, true)) Check(device_->BeginScene(), "BeginScene");
}

void WindowDevice::LeaveScene() {
  if (Changes(in_scene_, false)) Check(device_->EndScene(), "EndScene");
}

void WindowDevice::Present() {
  LeaveScene();
  Check(device_->Present(nullptr, nullptr, nullptr, nullptr), "Present");
}

void WindowDevice::RequireOperational() const {
  Check(device_->TestCooperativeLevel(),
        "something else has taken the display: TestCooperativeLevel");
}

// The system may withhold the focus, and a layer need not lose its device with it. Only a failure
// to recover is a fault.
void WindowDevice::Lose() {
  LeaveScene();
  RequireOperational();
  WaitFor<Unsupported>("D3DERR_DEVICELOST after giving the focus away", kPatience, [&] {
    if (device_->TestCooperativeLevel() == D3DERR_DEVICELOST) return true;
    SetForegroundWindow(GetDesktopWindow());
    return false;
  });
  WaitForFocus();
  WaitFor("D3DERR_DEVICENOTRESET after taking the focus back", kPatience, [&] {
    if (device_->TestCooperativeLevel() == D3DERR_DEVICENOTRESET) return true;
    TakeFocus();
    return false;
  });
}

// Reset may find the device lost again, and is then to be repeated.
void WindowDevice::Reset() {
  LeaveScene();
  HRESULT result = D3D_OK;
  WaitFor("Reset to return something other than D3DERR_DEVICELOST", kPatience, [&] {
    D3DPRESENT_PARAMETERS parameters = parameters_;  // Reset overwrites them.
    result = device_->Reset(&parameters);
    return result != D3DERR_DEVICELOST;
  });
  Check(result, "Reset");
  Check(device_->TestCooperativeLevel(), "TestCooperativeLevel after Reset");
}

void WindowDevice::WaitForFocus() const {
  WaitFor<Unsupported>("the focus, which a full-screen device needs", kPatience, [&] {
    TakeFocus();
    return GetForegroundWindow() == window_.handle();
  });
}

void WindowDevice::TakeFocus() const {
  ShowWindow(window_.handle(), SW_RESTORE);
  SetForegroundWindow(window_.handle());
}

}  // namespace gnomon::d3d9
