#include "drivers/d3d9/window_device.h"

#include "drivers/common/device.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d9/display_lock.h"

namespace gnomon::d3d9 {
namespace {

constexpr std::chrono::seconds kPatience{10};

// Where frames are drawn off screen, the back buffer need only exist.
constexpr UINT kBackBufferSide = 16;

D3DPRESENT_PARAMETERS ParametersFor(HWND window, const D3DDISPLAYMODE& mode, const Target& target,
                                    bool full_screen) {
  D3DPRESENT_PARAMETERS parameters;
  ZeroMemory(&parameters, sizeof parameters);
  parameters.BackBufferWidth = full_screen ? mode.Width : kBackBufferSide;
  parameters.BackBufferHeight = full_screen ? mode.Height : kBackBufferSide;
  parameters.BackBufferFormat = mode.Format;
  if (target.window) {
    parameters.BackBufferWidth = target.width;
    parameters.BackBufferHeight = target.height;
    parameters.BackBufferFormat = kColorFormat;
    parameters.EnableAutoDepthStencil = TRUE;
    parameters.AutoDepthStencilFormat = ToD3dFormat(target.depth_format);
  }
  parameters.BackBufferCount = 1;
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.hDeviceWindow = window;
  parameters.Windowed = full_screen ? FALSE : TRUE;
  PresentWithoutWaiting(parameters);
  return parameters;
}

}  // namespace

WindowDevice::WindowDevice(const Adapter& adapter, const Target& target, bool full_screen)
    : in_software_(adapter.ShadesVerticesInSoftware()),
      window_(target.window ? windows::Window(target.width, target.height) : windows::Window()),
      parameters_(ParametersFor(window_.handle(), adapter.DisplayMode(), target, full_screen)) {
  if (full_screen) WaitForFocus();
  device_ = adapter.NewDevice(parameters_);
  vertex_stage_ = NewVertexStage(get(), in_software_);
}

WindowDevice::~WindowDevice() {
  if (in_scene_) device_->EndScene();
}

void WindowDevice::StartFrame() {
  if (!initial_state_) {
    initial_state_ = CaptureState(get());
    return;
  }
  LeaveScene();
  SetSurfaces(get(), *BackBufferOf(get()).Get(), nullptr);
  initial_state_->Apply();
  vertex_stage_->ForgetBound();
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
  initial_state_.reset();
  vertex_stage_ = NewVertexStage(get(), in_software_);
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
