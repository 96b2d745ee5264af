#pragma once

#include <d3d11.h>
#include <d3d11sdklayers.h>
#include <wrl/client.h>

#include <cstddef>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "drivers/dxgi/descriptions.h"
#include "drivers/dxgi/formats.h"

namespace gnomon::d3d11 {

using dxgi::DxgiFormatsOf;
using dxgi::kColorFormat;
using Microsoft::WRL::ComPtr;

ComPtr<IDXGIAdapter> AdapterOf(ID3D11Device& device);

// Of one level, layer and sample. One that cannot be bound is a staging texture.
D3D11_TEXTURE2D_DESC DescribeTexture(UINT bindings, const Rect& bounds, DXGI_FORMAT format);

// A Direct3D device with its immediate context.
class Gpu {
 public:
  explicit Gpu(ComPtr<ID3D11Device> device);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu() { Clean(); }

  ID3D11Device& device() const { return *device_.Get(); }
  ID3D11DeviceContext& context() const { return *context_.Get(); }

  // Throws if the call failed, with the reason if the debug layer or a removal gives one.
  void Check(HRESULT result, std::string_view call) const;

  // Most calls return nothing. This throws if the debug layer has found an error in one, or if the
  // device has been removed.
  void CheckErrors() const;

  // Returns the context to the state of a new one, and lets go of all that was bound or queued.
  void Clean() const;

  // Returns when all work so far is done.
  void Finish() const;

  // Returns when the ended query has its result.
  void Await(ID3D11Query& query, void* data, UINT size) const;

  // One without contents is dynamic, and one with contents immutable.
  ComPtr<ID3D11Buffer> NewBuffer(D3D11_BIND_FLAG binding, std::size_t size,
                                 const void* contents = nullptr) const;
  void Write(ID3D11Buffer& buffer, D3D11_MAP mode, std::size_t offset,
             std::span<const std::byte> bytes) const;

  ComPtr<ID3D11Texture2D> NewTexture(const D3D11_TEXTURE2D_DESC& description,
                                     const D3D11_SUBRESOURCE_DATA* data = nullptr) const;

 private:
  ComPtr<ID3D11Device> device_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11InfoQueue> messages_;  // Null without the debug layer.
  ComPtr<ID3D11Query> finished_;
};

// The objects made so far for one slot of the pipeline, and which of them is in it.
template <class Key, class Object>
class ObjectCache {
 public:
  // The object that must be bound for the key, or null if it is bound already. `create` is called
  // for a new key, and returns the object.
  template <class Create>
  Object* Switch(const Key& key, const Create& create) {
    if (bound_ && bound_->first == key) return nullptr;
    auto found = objects_.find(key);
    if (found == objects_.end()) {
      const ComPtr<Object> object = create();
      if (objects_.size() == kCapacity) objects_.clear();
      found = objects_.emplace(key, object).first;
    }
    bound_ = &*found;
    return bound();
  }

  Object* bound() const { return bound_->second.Get(); }

  // For when the slot has been emptied.
  void ForgetBound() { bound_ = nullptr; }

 private:
  // A device holds at most 4096 state objects of a kind, and frees them late.
  static constexpr std::size_t kCapacity = 1024;

  std::map<Key, ComPtr<Object>> objects_;
  const std::pair<const Key, ComPtr<Object>>* bound_ = nullptr;
};

}  // namespace gnomon::d3d11
