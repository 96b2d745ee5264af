#pragma once

#include "drivers/d3d9/adapter.h"
#include "drivers/d3d9/display_lock.h"
#include "drivers/windows/system.h"

namespace gnomon::d3d9 {

// A device with its window, through its scenes, losses and resets.
class WindowDevice {
 public:
  // Only a full-screen device can be lost on purpose. It keeps the desktop's display mode.
  WindowDevice(const Adapter& adapter, bool full_screen);
  WindowDevice(const WindowDevice&) = delete;
  WindowDevice& operator=(const WindowDevice&) = delete;
  ~WindowDevice();

  IDevice& get() const { return *device_.Get(); }

  // Draws belong inside a scene, and copies and resets outside. A repeated call does nothing.
  void EnterScene();
  void LeaveScene();

  void Present();

  // Throws if the device is lost: its draws have then failed in silence.
  void RequireOperational() const;

  // Gives the focus away until the device is lost, and takes it back until it may be reset, as
  // Alt+Tab does. Throws if either does not happen in time.
  void Lose();

  // Everything in the default pool must have been released.
  void Reset();

 private:
  void WaitForFocus() const;
  void TakeFocus() const;

  DisplayLock lock_;
  windows::Window window_;
  D3DPRESENT_PARAMETERS parameters_;
  ComPtr<IDevice> device_;
  bool in_scene_ = false;
};

}  // namespace gnomon::d3d9
