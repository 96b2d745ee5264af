#include "drivers/protocol/messages.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// A CBOR text string of fewer than 24 bytes.
std::string Text(const std::string& text) { return static_cast<char>(0x60 + text.size()) + text; }

std::string Body(const std::string& message) { return message.substr(kHeaderBytes); }

Frame SmallFrame() {
  return {.target = {2, 1},
          .buffers = {{std::vector{1.0F}}, {std::vector<std::uint16_t>{0x0102}}},
          .commands = {Capture{"a", {.stencil = true}}}};
}

DeviceInfo SomeDevice() {
  return {.renderer = "r", .driver_version = "1", .library = "l", .profile = OracleProfile()};
}

auto Rejects(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

TEST(Messages, ARequestHasTheDocumentedBytes) {
  EXPECT_EQ(EncodeRequest(7, DescribeRequest{}), "GNMN\x19\0\0\0\xa3"s + Text("describe") + "\xa0" +
                                                     Text("id") + "\x07" + Text("protocol") +
                                                     "\x01");
}

TEST(Messages, AFramesCanonicalBytesHaveSortedKeysAndLittleEndianBuffers) {
  const std::string buffers = "\x82\xa1" + Text("data") + "\xa1" + Text("float32") +
                              "\x44\0\0\x80\x3f\xa1"s + Text("data") + "\xa1" + Text("uint16") +
                              "\x42\x02\x01";
  const std::string commands = "\x81\xa1" + Text("capture") + "\xa2" + Text("name") + Text("a") +
                               Text("planes") + "\x81" + Text("stencil");
  const std::string target = "\xa2" + Text("height") + "\x01" + Text("width") + "\x02";
  const std::string frame = "\xa4" + Text("buffers") + buffers + Text("commands") + commands +
                            Text("target") + target + Text("version") + "\x01";

  EXPECT_EQ(CanonicalBytes(SmallFrame()), frame);
  EXPECT_THAT(EncodeRequest(1, RunRequest{SmallFrame()}), HasSubstr(frame));
}

TEST(Messages, EachReplyComesBackAsItWasSent) {
  const auto sent = [](const auto& content) {
    const Message<Reply> reply = DecodeReply(Body(EncodeReply(9, content)));
    EXPECT_EQ(reply.id, 9);
    return std::get<std::decay_t<decltype(content)>>(reply.content);
  };
  const Captures captures{{.name = "a", .color = {1, 1, {{1, 2, 3, 4}}}, .stencil = {1, 1, {0x7f}}},
                          {.name = "b", .depth = {2, 1, {0x5f5f5f, 0x3f800000}}}};
  const Timings timings{{{"stencil", 0.1}, {"", 0}}, {}};

  EXPECT_EQ(sent(SomeDevice()), SomeDevice());
  EXPECT_EQ(sent(captures), captures);
  EXPECT_EQ(sent(timings), timings);
  EXPECT_EQ(sent(ErrorReply{"caf\xe9!"}).message, "caf\xef\xbf\xbd!");
}

TEST(Messages, AHeaderIsCheckedBeforeAnythingIsAllocated) {
  EXPECT_EQ(BodyBytes("GNMN\x01\x02\x03\x04"), 0x04030201);
  EXPECT_THAT([] { BodyBytes("GNMN\xff\xff\xff\xff"); }, Rejects("passes the limit"));
  EXPECT_THAT([] { BodyBytes("Welcome to"); }, Rejects("but found \"Welcome to\""));
}

TEST(Messages, RubbishThatClaimsGreatSizeOrDepthIsRefused) {
  const std::vector<std::pair<std::string, std::string>> bodies{
      {"", "unexpected end of input"},
      {"\xa0\xa0", "expected end of input"},
      {"\x82\x43xyz\xff", "parse error at byte 6"},
      {"\x82\x58\x01z\x42z", "parse error at byte 7"},
      {"\x9f" + std::string((1 << 22) + 9, '\x40'), "more than 4194304 values"},
      {"\x01", "expected an object, found 1"},
      {std::string(1 << 20, '\x81'), "nest more than 16 deep"},
      {std::string(1 << 20, '\x7f'), "definite length"},
      {std::string(1 << 20, '\x5f'), "definite length"},
      {std::string(1 << 20, '\xc6'), "invalid byte: 0xC6"},
      {"[" + std::string(8, '\xff'), "unexpected end of input"},
      {"\x9b" + std::string(8, '\x0f'), "unexpected end of input"},
      {"\x9f" + std::string(1 << 22, '\0'), "more than 4194304 values"},
      {"\xa2" + Text("new") + "\x01" + Text("protocol") + "\x02", "2 needs a newer gnomon"},
  };
  for (const auto& [body, cause] : bodies) EXPECT_THAT([&] { DecodeReply(body); }, Rejects(cause));
}

TEST(Messages, WellFormedNonsenseIsRefused) {
  const auto decoding = [](const Reply& reply) {
    return [=] { DecodeReply(Body(EncodeReply(1, reply))); };
  };
  DeviceInfo coarse = SomeDevice();
  coarse.profile.subpixel_bits = 3;
  DeviceInfo formatless = SomeDevice();
  formatless.profile.capabilities = {Capability::kD32FS8};

  EXPECT_THAT(decoding(coarse), Rejects("device.profile.subpixel_bits"));
  EXPECT_THAT(decoding(formatless), Rejects("the depth format is not among the capabilities"));
  EXPECT_THAT(decoding(DeviceInfo{.profile = OracleProfile()}), Rejects("device.renderer"));
  EXPECT_THAT(decoding(Timings{{{"a", -1}}}), Rejects("timings[0].a: expected a time"));
  EXPECT_THAT(decoding(Captures{{.stencil = {2, 2, {0}}}}), Rejects("4 pixels, but it has 1"));
  EXPECT_THAT([] { DecodeRequest(Body(EncodeRequest(1, TimeRequest{SmallFrame(), 0}))); },
              Rejects("time.iterations"));
  EXPECT_THAT([] { DecodeRequest(Body(EncodeRequest(1, RunRequest{{.target = {1, 1}}}))); },
              Rejects("the frame captures nothing"));
}

TEST(Messages, ADamagedRequestIsRefusedOrDecodedButNothingElse) {
  const std::string body = Body(EncodeRequest(1, RunRequest{SmallFrame()}));
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string damaged = body;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      DecodeRequest(damaged);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

}  // namespace
}  // namespace gnomon
