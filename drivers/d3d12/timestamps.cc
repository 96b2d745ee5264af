#include "drivers/d3d12/timestamps.h"

#include <array>
#include <optional>

namespace gnomon::d3d12 {
namespace {

class Timestamps final : public TimerQuery {
 public:
  Timestamps(Gpu& gpu, UINT64 frequency)
      : gpu_(gpu),
        frequency_(frequency),
        results_(gpu.NewBuffer(D3D12_HEAP_TYPE_READBACK, sizeof(Ticks))) {
    const D3D12_QUERY_HEAP_DESC description{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, Ticks().size(), 0};
    gpu.Check(gpu.device().CreateQueryHeap(&description, IID_PPV_ARGS(&queries_)),
              "CreateQueryHeap");
  }

  void Start() override { gpu_.list().EndQuery(queries_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0); }

  std::optional<double> StopSeconds() override {
    Ticks ticks{};
    gpu_.list().EndQuery(queries_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 1);
    gpu_.list().ResolveQueryData(queries_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, ticks.size(),
                                 results_.Get(), 0);
    gpu_.Finish();
    gpu_.Read(*results_.Get(), std::as_writable_bytes(std::span(ticks)));
    return static_cast<double>(ticks[1] - ticks[0]) / static_cast<double>(frequency_);
  }

 private:
  using Ticks = std::array<UINT64, 2>;

  Gpu& gpu_;
  UINT64 frequency_;
  ComPtr<ID3D12Resource> results_;
  ComPtr<ID3D12QueryHeap> queries_;
};

}  // namespace

std::unique_ptr<TimerQuery> NewTimer(Gpu& gpu) {
  UINT64 frequency = 0;
  if (FAILED(gpu.queue().GetTimestampFrequency(&frequency)) || frequency == 0) return nullptr;
  return std::make_unique<Timestamps>(gpu, frequency);
}

}  // namespace gnomon::d3d12
