#include "reference/frame/fields.h"

#include <gtest/gtest.h>

namespace gnomon {
namespace {

struct AnyMember {
  template <class Type>
  operator Type() const&& {
    return {};
  }
};

// How many members an aggregate has: the longest list that initialises it.
template <class Aggregate, class... Members>
constexpr std::size_t MemberCount() {
  if constexpr (requires { Aggregate{Members{}..., AnyMember{}}; }) {
    return MemberCount<Aggregate, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

// A member without one would reach no driver and get no case.
TEST(Fields, EveryMemberOfStateHasADescriptor) {
  constexpr std::size_t kGroups = 7;  // Five in State, and the two faces.
  EXPECT_EQ(MemberCount<State>() + MemberCount<DepthState>() + MemberCount<StencilState>() +
                2 * MemberCount<StencilFace>() + MemberCount<AlphaTest>() +
                MemberCount<VertexLayout>() + 2 * MemberCount<Sampler>() - kGroups,
            kFieldCount);
}

TEST(Fields, AFastPathRefusesWhatItDoesNotList) {
  const FieldSet accepted = FieldSet().set(FieldNamed("cull").value());
  EXPECT_TRUE(UsesOnly(accepted, {.cull = CullMode::kBack}));
  EXPECT_FALSE(UsesOnly(accepted, {.cull = CullMode::kBack, .blend = Blend::kAdd}));
}

}  // namespace
}  // namespace gnomon
