#include "drivers/d3d11/gpu.h"

#include <cstring>
#include <utility>

#include "drivers/dxgi/errors.h"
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
  if (messages_) dxgi::CheckMessages<D3D11_MESSAGE>(*messages_.Get());
  dxgi::CheckNotRemoved(device());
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

}  // namespace gnomon::d3d11
