// A d3d12.dll for tests, in the place of a user's vkd3d-proton. It calls the system's, and adds the
// render passes that Wine 8 lacks, as Microsoft's "D3D12 Render Passes" has the runtime do for a
// driver without them. Like the debug layer, it spoils what is discarded. It aborts at a misuse.
#define CINTERFACE
// clang-format off
#include <windows.h>
#include <initguid.h>
#include <d3d12.h>
// clang-format on

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <utility>

namespace {

using List = ID3D12GraphicsCommandList;
using ListTable = ID3D12GraphicsCommandListVtbl;
using Beginning = D3D12_RENDER_PASS_BEGINNING_ACCESS;
using Ending = D3D12_RENDER_PASS_ENDING_ACCESS;

ID3D12DeviceVtbl real_device;
ListTable real_list;
List* asked_list = nullptr;  // The last that was asked for the later interface.
bool in_pass = false;
std::optional<D3D12_RENDER_PASS_RENDER_TARGET_DESC> open_color;
std::optional<D3D12_RENDER_PASS_DEPTH_STENCIL_DESC> open_depth_stencil;

constexpr D3D12_CLEAR_VALUE kSpoiled{DXGI_FORMAT_UNKNOWN, {{0.3F, 0.9F, 0.1F, 0.7F}}};

void Say(const char* line) {
  std::fprintf(stderr, "%s\n", line);
  std::fflush(stderr);
}

void Require(bool holds, const char* misuse) {
  if (holds) return;
  Say(misuse);
  std::abort();
}

// Null if the plane keeps its contents.
const D3D12_CLEAR_VALUE* ValueAt(const Beginning& access) {
  if (access.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR) return &access.Clear.ClearValue;
  return access.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE ? nullptr : &kSpoiled;
}

const D3D12_CLEAR_VALUE* ValueAt(const Ending& access) {
  const bool kept = access.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE
                        ? access.Resolve.PreserveResolveSource != FALSE
                        : access.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE;
  return kept ? nullptr : &kSpoiled;
}

void FillColor(const D3D12_CLEAR_VALUE* value) {
  if (value == nullptr) return;
  real_list.ClearRenderTargetView(asked_list, open_color->cpuDescriptor, value->Color, 0, nullptr);
}

void Fill(D3D12_CLEAR_FLAGS plane, const D3D12_CLEAR_VALUE* value) {
  if (value == nullptr) return;
  real_list.ClearDepthStencilView(asked_list, open_depth_stencil->cpuDescriptor, plane,
                                  value->DepthStencil.Depth, value->DepthStencil.Stencil, 0,
                                  nullptr);
}

void ResolveColor(const D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_PARAMETERS& resolve) {
  const auto& part = *resolve.pSubresourceParameters;
  D3D12_RESOURCE_BARRIER barrier{};
  barrier.Transition = {resolve.pSrcResource, part.SrcSubresource,
                        D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_RESOLVE_SOURCE};
  real_list.ResourceBarrier(asked_list, 1, &barrier);
  real_list.ResolveSubresource(asked_list, resolve.pDstResource, part.DstSubresource,
                               resolve.pSrcResource, part.SrcSubresource, resolve.Format);
  std::swap(barrier.Transition.StateBefore, barrier.Transition.StateAfter);
  real_list.ResourceBarrier(asked_list, 1, &barrier);
}

void BeginPass(ID3D12GraphicsCommandList4* /*self*/, UINT colors,
               const D3D12_RENDER_PASS_RENDER_TARGET_DESC* color,
               const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC* depth_stencil,
               D3D12_RENDER_PASS_FLAGS /*flags*/) {
  Say("BeginRenderPass");
  Require(!std::exchange(in_pass, true), "render passes are nested");
  if (colors > 0) {
    open_color = *color;
    FillColor(ValueAt(color->BeginningAccess));
  }
  if (depth_stencil != nullptr) {
    open_depth_stencil = *depth_stencil;
    Fill(D3D12_CLEAR_FLAG_DEPTH, ValueAt(depth_stencil->DepthBeginningAccess));
    Fill(D3D12_CLEAR_FLAG_STENCIL, ValueAt(depth_stencil->StencilBeginningAccess));
  }
  real_list.OMSetRenderTargets(asked_list, colors, colors > 0 ? &color->cpuDescriptor : nullptr,
                               FALSE,
                               depth_stencil != nullptr ? &depth_stencil->cpuDescriptor : nullptr);
}

void EndPass(ID3D12GraphicsCommandList4* /*self*/) {
  Require(std::exchange(in_pass, false), "no render pass is open");
  if (open_color) {
    const Ending& ending = open_color->EndingAccess;
    if (ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE) ResolveColor(ending.Resolve);
    FillColor(ValueAt(ending));
  }
  if (open_depth_stencil) {
    Fill(D3D12_CLEAR_FLAG_DEPTH, ValueAt(open_depth_stencil->DepthEndingAccess));
    Fill(D3D12_CLEAR_FLAG_STENCIL, ValueAt(open_depth_stencil->StencilEndingAccess));
  }
  open_color.reset();
  open_depth_stencil.reset();
  real_list.OMSetRenderTargets(asked_list, 0, nullptr, FALSE, nullptr);
}

// The later interface has only the two methods of a pass, and is never freed.
HRESULT QueryList(List* list, REFIID id, void** object) {
  if (id != IID_ID3D12GraphicsCommandList4) return real_list.QueryInterface(list, id, object);
  static ID3D12GraphicsCommandList4Vtbl table{};
  static ID3D12GraphicsCommandList4 later{&table};
  table.AddRef = table.Release = [](ID3D12GraphicsCommandList4*) -> ULONG { return 1; };
  table.BeginRenderPass = BeginPass;
  table.EndRenderPass = EndPass;
  asked_list = list;
  *object = &later;
  return S_OK;
}

template <auto... kMethods>
void ForbidInPass(ListTable& table) {
  const auto forbid = [&]<auto kMethod>() {
    table.*kMethod = [](auto... arguments) {
      Require(!in_pass, "a render pass holds a call that it may not");
      return (real_list.*kMethod)(arguments...);
    };
  };
  (forbid.template operator()<kMethods>(), ...);
}

// All objects of a kind share their table, so it is changed once. Null after that.
template <class Table>
Table* Opened(const Table* table, Table& real) {
  if (real.Release != nullptr) return nullptr;
  real = *table;
  auto* writable = const_cast<Table*>(table);
  DWORD before = 0;
  VirtualProtect(writable, sizeof(Table), PAGE_EXECUTE_READWRITE, &before);
  return writable;
}

HRESULT CreateList(ID3D12Device* device, UINT nodes, D3D12_COMMAND_LIST_TYPE type,
                   ID3D12CommandAllocator* allocator, ID3D12PipelineState* pipeline, REFIID id,
                   void** list) {
  const HRESULT result =
      real_device.CreateCommandList(device, nodes, type, allocator, pipeline, id, list);
  if (FAILED(result)) return result;
  if (ListTable* table = Opened(static_cast<List*>(*list)->lpVtbl, real_list)) {
    table->QueryInterface = QueryList;
    ForbidInPass<&ListTable::ClearDepthStencilView, &ListTable::ClearRenderTargetView,
                 &ListTable::Close, &ListTable::CopyBufferRegion, &ListTable::CopyResource,
                 &ListTable::CopyTextureRegion, &ListTable::DiscardResource,
                 &ListTable::OMSetRenderTargets, &ListTable::ResolveQueryData,
                 &ListTable::ResolveSubresource>(*table);
  }
  return result;
}

// The tier is claimed so that passes resolve, though only colour can be.
HRESULT CheckFeature(ID3D12Device* device, D3D12_FEATURE feature, void* data, UINT size) {
  constexpr int kOptions18 = 47;
  if (feature == kOptions18 && size == sizeof(BOOL)) {
    *static_cast<BOOL*>(data) = TRUE;
    return S_OK;
  }
  const HRESULT result = real_device.CheckFeatureSupport(device, feature, data, size);
  if (feature == D3D12_FEATURE_D3D12_OPTIONS2) {
    static_cast<D3D12_FEATURE_DATA_D3D12_OPTIONS2*>(data)->ProgrammableSamplePositionsTier =
        D3D12_PROGRAMMABLE_SAMPLE_POSITIONS_TIER_1;
  }
  return result;
}

template <class Function>
Function Systems(const char* name) {
  const HMODULE library = LoadLibraryA(R"(C:\windows\system32\d3d12.dll)");
  return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(GetProcAddress(library, name)));
}

}  // namespace

// With no export marked, the linker exports all that is not local.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
HRESULT WINAPI D3D12CreateDevice(IUnknown* adapter, D3D_FEATURE_LEVEL level, REFIID id,
                                 void** device) {
  const HRESULT result =
      Systems<PFN_D3D12_CREATE_DEVICE>("D3D12CreateDevice")(adapter, level, id, device);
  if (FAILED(result)) return result;
  if (auto* table = Opened(static_cast<ID3D12Device*>(*device)->lpVtbl, real_device)) {
    table->CheckFeatureSupport = CheckFeature;
    table->CreateCommandList = CreateList;
  }
  return result;
}

HRESULT WINAPI D3D12GetDebugInterface(REFIID /*id*/, void** /*debug*/) { return E_NOINTERFACE; }

HRESULT WINAPI D3D12SerializeRootSignature(const D3D12_ROOT_SIGNATURE_DESC* signature,
                                           D3D_ROOT_SIGNATURE_VERSION version, ID3DBlob** bytes,
                                           ID3DBlob** errors) {
  return Systems<PFN_D3D12_SERIALIZE_ROOT_SIGNATURE>("D3D12SerializeRootSignature")(
      signature, version, bytes, errors);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
