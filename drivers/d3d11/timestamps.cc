#include "drivers/d3d11/timestamps.h"

#include <optional>

namespace gnomon::d3d11 {
namespace {

ComPtr<ID3D11Query> NewQuery(const Gpu& gpu, D3D11_QUERY kind) {
  const D3D11_QUERY_DESC description{.Query = kind, .MiscFlags = 0};
  ComPtr<ID3D11Query> query;
  gpu.Check(gpu.device().CreateQuery(&description, &query), "CreateQuery");
  return query;
}

class Timestamps final : public TimerQuery {
 public:
  explicit Timestamps(const Gpu& gpu) : gpu_(gpu) {}

  void Start() override {
    gpu_.context().Begin(clock_.Get());
    gpu_.context().End(start_.Get());
  }

  std::optional<double> StopSeconds() override {
    gpu_.context().End(stop_.Get());
    gpu_.context().End(clock_.Get());
    const auto clock = ResultOf<D3D11_QUERY_DATA_TIMESTAMP_DISJOINT>(clock_);
    const UINT64 ticks = ResultOf<UINT64>(stop_) - ResultOf<UINT64>(start_);
    if (clock.Disjoint != FALSE) return std::nullopt;
    return static_cast<double>(ticks) / static_cast<double>(clock.Frequency);
  }

 private:
  template <class Result>
  Result ResultOf(const ComPtr<ID3D11Query>& query) const {
    Result result{};
    gpu_.Await(*query.Get(), &result, sizeof result);
    return result;
  }

  const Gpu& gpu_;
  ComPtr<ID3D11Query> clock_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP_DISJOINT);
  ComPtr<ID3D11Query> start_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP);
  ComPtr<ID3D11Query> stop_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP);
};

}  // namespace

std::unique_ptr<TimerQuery> NewTimer(const Gpu& gpu) {
  const D3D11_QUERY_DESC timestamp{.Query = D3D11_QUERY_TIMESTAMP, .MiscFlags = 0};
  if (FAILED(gpu.device().CreateQuery(&timestamp, nullptr))) return nullptr;
  return std::make_unique<Timestamps>(gpu);
}

}  // namespace gnomon::d3d11
