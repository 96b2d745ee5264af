#include "drivers/d3d11/gpu.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "drivers/windows/system.h"

namespace gnomon::d3d11 {

ComPtr<IDXGIAdapter> AdapterOf(ID3D11Device& device) {
  ComPtr<IDXGIDevice> dxgi_device;
  windows::Check(device.QueryInterface(IID_PPV_ARGS(&dxgi_device)),
                 "QueryInterface for IDXGIDevice");
  ComPtr<IDXGIAdapter> adapter;
  windows::Check(dxgi_device->GetAdapter(&adapter), "GetAdapter");
  return adapter;
}

D3D11_TEXTURE2D_DESC DescribeTexture(UINT bindings, const Rect& bounds, DXGI_FORMAT format) {
  D3D11_TEXTURE2D_DESC description{};
  description.Width = bounds.width;
  description.Height = bounds.height;
  description.MipLevels = description.ArraySize = description.SampleDesc.Count = 1;
  description.Format = format;
  description.BindFlags = bindings;
  description.Usage = bindings == 0 ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT;
  if (bindings == 0) description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
  return description;
}

Gpu::Gpu(ComPtr<ID3D11Device> device) : device_(std::move(device)) {
  device_->GetImmediateContext(&context_);
  device_.As(&messages_);
  const D3D11_QUERY_DESC event{.Query = D3D11_QUERY_EVENT, .MiscFlags = 0};
  Check(device_->CreateQuery(&event, &finished_), "CreateQuery");
}

void Gpu::Clean() const {
  context_->ClearState();
  context_->Flush();
}

void Gpu::Check(HRESULT result, std::string_view call) const {
  if (SUCCEEDED(result)) return;
  CheckErrors();
  windows::Check(result, call);
}

void Gpu::CheckErrors() const {
  if (messages_) CheckMessages();
  if (const HRESULT reason = device_->GetDeviceRemovedReason(); FAILED(reason)) {
    throw std::runtime_error(
        fmt::format("the device was removed: {:#010x}", static_cast<std::uint32_t>(reason)));
  }
}

void Gpu::Finish() const {
  context_->End(finished_.Get());
  Await(*finished_.Get(), nullptr, 0);
}

void Gpu::Await(ID3D11Query& query, void* data, UINT size) const {
  HRESULT result = S_FALSE;
  while ((result = context_->GetData(&query, data, size, 0)) == S_FALSE) SwitchToThread();
  Check(result, "GetData");
  CheckErrors();
}

ComPtr<ID3D11Buffer> Gpu::NewBuffer(D3D11_BIND_FLAG binding, std::size_t size,
                                    const void* contents) const {
  D3D11_BUFFER_DESC description{};
  description.ByteWidth = size;
  description.BindFlags = binding;
  description.Usage = contents ? D3D11_USAGE_IMMUTABLE : D3D11_USAGE_DYNAMIC;
  if (!contents) description.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
  const D3D11_SUBRESOURCE_DATA data{contents, 0, 0};
  ComPtr<ID3D11Buffer> buffer;
  Check(device_->CreateBuffer(&description, contents ? &data : nullptr, &buffer), "CreateBuffer");
  return buffer;
}

void Gpu::Write(ID3D11Buffer& buffer, D3D11_MAP mode, std::size_t offset,
                std::span<const std::byte> bytes) const {
  D3D11_MAPPED_SUBRESOURCE mapped{};
  Check(context_->Map(&buffer, 0, mode, 0, &mapped), "Map");
  std::memcpy(static_cast<std::byte*>(mapped.pData) + offset, bytes.data(), bytes.size());
  context_->Unmap(&buffer, 0);
}

ComPtr<ID3D11Texture2D> Gpu::NewTexture(const D3D11_TEXTURE2D_DESC& description,
                                        const D3D11_SUBRESOURCE_DATA* data) const {
  ComPtr<ID3D11Texture2D> texture;
  Check(device_->CreateTexture2D(&description, data, &texture), "CreateTexture2D");
  return texture;
}

// A warning is about valid use, so it is only printed.
void Gpu::CheckMessages() const {
  std::string errors;
  const UINT64 count = messages_->GetNumStoredMessagesAllowedByRetrievalFilter();
  for (UINT64 i = 0; i < count; ++i) {
    SIZE_T size = 0;
    if (FAILED(messages_->GetMessage(i, nullptr, &size))) continue;
    std::vector<D3D11_MESSAGE> storage(size / sizeof(D3D11_MESSAGE) + 1);  // The text follows.
    D3D11_MESSAGE& message = storage.front();
    if (FAILED(messages_->GetMessage(i, &message, &size))) continue;
    if (message.Severity <= D3D11_MESSAGE_SEVERITY_ERROR) {
      errors += fmt::format(" {}", message.pDescription);
    } else if (message.Severity == D3D11_MESSAGE_SEVERITY_WARNING) {
      fmt::print(stderr, "the debug layer warns: {}\n", message.pDescription);
    }
  }
  messages_->ClearStoredMessages();
  if (!errors.empty()) throw std::runtime_error("the debug layer reports:" + errors);
}

}  // namespace gnomon::d3d11
