// The part of version.h that Direct3D 9 does with queries.
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {
namespace {

class Query {
 public:
  Query(IDevice& device, D3DQUERYTYPE type) {
    Check(device.CreateQuery(type, query_.GetAddressOf()), "CreateQuery");
  }

  void Issue(DWORD flag = D3DISSUE_END) const { Check(query_->Issue(flag), "Issue"); }

  template <class Result>
  Result Await() const {
    Result data{};
    HRESULT result = S_FALSE;
    while ((result = query_->GetData(&data, sizeof data, D3DGETDATA_FLUSH)) == S_FALSE) {
      SwitchToThread();
    }
    Check(result, "GetData");
    return data;
  }

 private:
  ComPtr<IDirect3DQuery9> query_;
};

class Timestamps final : public TimerQuery {
 public:
  explicit Timestamps(IDevice& device)
      : disjoint_(device, D3DQUERYTYPE_TIMESTAMPDISJOINT),
        frequency_(device, D3DQUERYTYPE_TIMESTAMPFREQ),
        start_(device, D3DQUERYTYPE_TIMESTAMP),
        stop_(device, D3DQUERYTYPE_TIMESTAMP) {}

  void Start() override {
    disjoint_.Issue(D3DISSUE_BEGIN);
    start_.Issue();
  }

  std::optional<double> StopSeconds() override {
    stop_.Issue();
    frequency_.Issue();
    disjoint_.Issue();
    const UINT64 ticks = stop_.Await<UINT64>() - start_.Await<UINT64>();
    const auto frequency = frequency_.Await<UINT64>();
    if (disjoint_.Await<BOOL>() != FALSE) return std::nullopt;
    return static_cast<double>(ticks) / static_cast<double>(frequency);
  }

 private:
  Query disjoint_;
  Query frequency_;
  Query start_;
  Query stop_;
};

}  // namespace

void WaitUntilIdle(IDevice& device, ISurface& /*target*/) {
  const Query event(device, D3DQUERYTYPE_EVENT);
  event.Issue();
  event.Await<BOOL>();
}

std::unique_ptr<TimerQuery> NewTimer(IDevice& device) {
  if (FAILED(device.CreateQuery(D3DQUERYTYPE_TIMESTAMP, nullptr))) return nullptr;
  return std::make_unique<Timestamps>(device);
}

}  // namespace gnomon::d3d9
