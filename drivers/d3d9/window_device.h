#pragma once

#include <memory>

#include "drivers/d3d9/adapter.h"
#include "drivers/d3d9/version.h"
#include "drivers/windows/system.h"

namespace gnomon::d3d9 {

// A device with its window and shaders, through its scenes, losses and resets. Its user holds the
// DisplayLock.
class WindowDevice {
 public:
  // Only a full-screen device can be lost on purpose. It keeps the desktop's display mode, so it
  // cannot have a target that is a window.
  WindowDevice(const Adapter& adapter, const Target& target, bool full_screen);
  WindowDevice(const WindowDevice&) = delete;
  WindowDevice& operator=(const WindowDevice&) = delete;
  ~WindowDevice();

  IDevice& get() const { return *device_.Get(); }
  VertexStage& vertex_stage() const { return *vertex_stage_; }

  // Before each frame. It leaves the device as it was when new.
  void StartFrame();

  // Draws belong inside a scene, and copies and resets outside. A repeated call does nothing.
  void EnterScene();
  void LeaveScene();

  void Present();

  bool IsOperational() const { return SUCCEEDED(device_->TestCooperativeLevel()); }

  // Throws if the device is lost: its draws have then failed in silence.
  void RequireOperational() const;

  // Gives the focus away until the device is lost, and takes it back until it may be reset, as
  // Alt+Tab does. Throws if either does not happen in time.
  void Lose();

  // Everything in the default pool must have been released. No frame may start afterwards.
  void Reset();

 private:
  void WaitForFocus() const;
  void TakeFocus() const;

  bool in_software_;
  windows::Window window_;
  D3DPRESENT_PARAMETERS parameters_;
  ComPtr<IDevice> device_;
  std::unique_ptr<VertexStage> vertex_stage_;
  std::unique_ptr<StateBlock> initial_state_;
  bool in_scene_ = false;
};

}  // namespace gnomon::d3d9
