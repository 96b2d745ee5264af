#include "reference/shadow/frame_part.h"

#include <gtest/gtest.h>

#include <array>

namespace gnomon {
namespace {

TEST(FramePart, IndicesTakeSixteenBitsBelowTheRestartIndex) {
  std::vector<Buffer> buffers;
  AddIndexBuffer(std::array<std::uint32_t, 2>{0, 0xfffe}, buffers);
  AddIndexBuffer(std::array<std::uint32_t, 2>{0, 0xffff}, buffers);
  EXPECT_EQ(buffers[0].data, BufferData(std::vector<std::uint16_t>{0, 0xfffe}));
  EXPECT_EQ(buffers[1].data, BufferData(std::vector<std::uint32_t>{0, 0xffff}));
}

TEST(FramePart, AppendingRenumbersItsBuffers) {
  Frame frame{.buffers = std::vector<Buffer>(3)};
  Append({.buffers = std::vector<Buffer>(2),
          .commands = {SetState{{.vertex_buffer = BufferId{1}, .index_buffer = BufferId{0}}},
                       SetState{}}},
         frame);
  EXPECT_EQ(frame.buffers.size(), 5);
  EXPECT_EQ(
      frame.commands,
      (std::vector<Command>{SetState{{.vertex_buffer = BufferId{4}, .index_buffer = BufferId{3}}},
                            SetState{{.vertex_buffer = BufferId{3}}}}));
}

TEST(FramePart, AppendingAddsASharedBufferOnce) {
  const FramePart part{
      .buffers = {{std::vector<float>{1}}, {std::vector<std::uint16_t>{0}}},
      .commands = {SetState{{.vertex_buffer = BufferId{0}, .index_buffer = BufferId{1}}}},
      .shared = {0}};
  Frame frame{.buffers = {{std::vector<float>{2}}}};
  Append(part, frame);
  Append(part, frame);
  EXPECT_EQ(frame.buffers.size(), 4);
  EXPECT_EQ(frame.commands,
            (std::vector<Command>{
                SetState{{.vertex_buffer = BufferId{1}, .index_buffer = BufferId{2}}},
                SetState{{.vertex_buffer = BufferId{1}, .index_buffer = BufferId{3}}}}));
}

}  // namespace
}  // namespace gnomon
