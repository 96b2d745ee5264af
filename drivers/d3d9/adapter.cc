#include "drivers/d3d9/adapter.h"

#include <algorithm>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "drivers/d3d9/version.h"
#include "drivers/windows/direct3d_identity.h"
#include "drivers/windows/graphics_library.h"

namespace gnomon::d3d9 {
namespace {

// Null if the library cannot start.
ComPtr<IDirect3d> NewDirect3d(HMODULE library) {
  const std::string name = "Direct3DCreate" + std::to_string(GNOMON_DIRECT3D);
  const auto create = windows::ExportOf<IDirect3d*(WINAPI*)(UINT)>(library, name.c_str());
  ComPtr<IDirect3d> direct3d;
  direct3d.Attach(create(D3D_SDK_VERSION));
  return direct3d;
}

UINT NumberOf(const std::string& name, UINT count) {
  if (count == 0) throw std::runtime_error("Direct3D finds no adapter; is there a display?");
  if (name.empty()) return D3DADAPTER_DEFAULT;
  const UINT number = DeviceNumber(name).value_or(count);
  if (number >= count) {
    throw Unsupported("there is no adapter " + name + "; " +
                      (count == 1 ? "the only one is 0"
                                  : "they are numbered from 0 to " + std::to_string(count - 1)));
  }
  return number;
}

void Require(bool has, const char* what) {
  if (!has) throw std::runtime_error(std::string("the adapter lacks ") + what);
}

// What any frame may use without naming a capability. A device ignores a state that it lacks.
void RequireCaps(const Caps& caps) {
  constexpr DWORD kAllEight = 0xff;
  Require(HasAll(caps.StencilCaps, kAllEight), "a stencil operation (StencilCaps)");
  Require(HasAll(caps.ZCmpCaps & caps.AlphaCmpCaps, kAllEight),
          "a comparison (ZCmpCaps, AlphaCmpCaps)");
  Require(HasAll(caps.PrimitiveMiscCaps, D3DPMISCCAPS_COLORWRITEENABLE),
          "colour write masks (D3DPMISCCAPS_COLORWRITEENABLE)");
  Require(caps.MaxSimultaneousTextures >= 2, "a second texture (MaxSimultaneousTextures)");
}

std::string DriverVersionOf(const AdapterIdentifier& identifier) {
  std::string text = identifier.Driver;
  for (const int shift : {48, 32, 16, 0}) {
    text += shift == 48 ? ' ' : '.';
    text += std::to_string(identifier.DriverVersion.QuadPart >> shift & 0xffff);
  }
  return text;
}

}  // namespace

Adapter::Adapter(const std::string& name)
    : library_(windows::LoadGraphicsLibrary(kLibraryName)), direct3d_(NewDirect3d(library_)) {
  if (!direct3d_) throw std::runtime_error("Direct3D does not start; is there a display?");
  number_ = NumberOf(name, direct3d_->GetAdapterCount());
  Check(direct3d_->GetDeviceCaps(number_, D3DDEVTYPE_HAL, &caps_), "GetDeviceCaps");
  Require(HasFormat(D3DUSAGE_RENDERTARGET, kColorFormat), "A8R8G8B8 render targets");
  Require(HasDepthFormat(kOwnDepthFormat), "a D24S8 stencil buffer");
  RequireCaps(caps_);
  dxvk_ = DxvkBehind(*direct3d_.Get(), number_);
}

DeviceInfo Adapter::Describe() const {
  const AdapterIdentifier identifier = IdentifierOf(*direct3d_.Get(), number_);
  std::string renderer = identifier.Description;
  // It is in the system's code page, and the protocol takes UTF-8.
  std::ranges::replace_if(renderer, [](unsigned char c) { return c > 127; }, '?');
  DeviceInfo info =
      windows::IdentifyDirect3d(library_, renderer, DriverVersionOf(identifier), dxvk_);
  DeviceProfile profile{.api = Api::kDirect3d9,
                        .depth_format = kOwnDepthFormat,
                        .max_image_size = static_cast<int>(std::min<DWORD>(
                            {caps_.MaxTextureWidth, caps_.MaxTextureHeight, kMaxImageSize})),
                        .capabilities = NewerCapabilities(caps_)};
  profile.capabilities.insert(Capability::kPasses);
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (HasDepthFormat(format)) profile.capabilities.insert(CapabilityOf(format));
  }
  if (SUCCEEDED(direct3d_->CheckDeviceType(number_, D3DDEVTYPE_HAL, DisplayMode().Format,
                                           kColorFormat, /*Windowed=*/TRUE))) {
    profile.capabilities.insert(Capability::kWindow);
  }
  if (caps_.MaxVertexIndex > 0xffff) profile.capabilities.insert(Capability::kIndex32);
  info.profile = profile;
  return info;
}

std::optional<int> Adapter::StatedSubpixelBits() const {
  return dxvk_ ? std::optional(dxvk_->subpixel_bits) : std::nullopt;
}

D3DDISPLAYMODE Adapter::DisplayMode() const {
  D3DDISPLAYMODE mode{};
  Check(direct3d_->GetAdapterDisplayMode(number_, &mode), "GetAdapterDisplayMode");
  return mode;
}

// Without FPU_PRESERVE, Direct3D would lower the x87's precision for the whole thread.
ComPtr<IDevice> Adapter::NewDevice(D3DPRESENT_PARAMETERS parameters) const {
  const DWORD vertices = ShadesVerticesInSoftware() ? D3DCREATE_SOFTWARE_VERTEXPROCESSING
                                                    : D3DCREATE_HARDWARE_VERTEXPROCESSING;
  ComPtr<IDevice> device;
  Check(direct3d_->CreateDevice(number_, D3DDEVTYPE_HAL, parameters.hDeviceWindow,
                                vertices | D3DCREATE_FPU_PRESERVE, &parameters,
                                device.GetAddressOf()),
        parameters.Windowed != FALSE ? "CreateDevice" : "CreateDevice in full screen");
  return device;
}

bool Adapter::ShadesVerticesInSoftware() const {
  return !HasAll(caps_.DevCaps, D3DDEVCAPS_HWTRANSFORMANDLIGHT) ||
         caps_.VertexShaderVersion < D3DVS_VERSION(1, 1);
}

bool Adapter::HasFormat(DWORD usage, D3DFORMAT format) const {
  return SUCCEEDED(direct3d_->CheckDeviceFormat(number_, D3DDEVTYPE_HAL, DisplayMode().Format,
                                                usage, D3DRTYPE_SURFACE, format));
}

bool Adapter::HasDepthFormat(DepthFormat format) const {
  const D3DFORMAT named = ToD3dFormat(format);
  return named != D3DFMT_UNKNOWN && HasFormat(D3DUSAGE_DEPTHSTENCIL, named) &&
         SUCCEEDED(direct3d_->CheckDepthStencilMatch(number_, D3DDEVTYPE_HAL, DisplayMode().Format,
                                                     kColorFormat, named));
}

}  // namespace gnomon::d3d9
