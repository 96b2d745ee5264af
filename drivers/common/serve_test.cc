#include "drivers/common/serve.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "drivers/protocol/messages.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::ThrowsMessage;

// The id and the message of each reply from a driver that has no device.
std::vector<std::pair<std::uint32_t, std::string>> ErrorsFor(const std::string& requests) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> input(std::tmpfile());
  const std::unique_ptr<std::FILE, decltype(close)> output(std::tmpfile());
  std::fwrite(requests.data(), 1, requests.size(), input.get());
  std::fseek(input.get(), 0, SEEK_SET);
  Serve([]() -> std::unique_ptr<Device> { throw std::runtime_error("no GPU"); }, input.get(),
        output.get());

  std::fseek(output.get(), 0, SEEK_SET);
  std::vector<std::pair<std::uint32_t, std::string>> errors;
  while (const auto body = ReadBody(output.get())) {
    const Message<Reply> reply = DecodeReply(*body);
    errors.emplace_back(reply.id, std::get<ErrorReply>(reply.content).message);
  }
  return errors;
}

TEST(Serve, AnswersARequestThatItCannotDecodeAndGoesOn) {
  EXPECT_THAT(
      ErrorsFor("GNMN\x01\0\0\0\xa0"s + EncodeRequest(2, DescribeRequest{})),
      ElementsAre(Pair(kUnknownId, HasSubstr("\"protocol\" is missing")), Pair(2, "no GPU")));
}

TEST(Serve, StopsAtInputThatIsNoMessageOrBreaksOff) {
  EXPECT_THAT([] { ErrorsFor("hello, driver\n"); },
              ThrowsMessage<InputError>(HasSubstr("expected a message")));
  for (const std::string& cut : {"GNM"s, "GNMN\xff\xff\xff\x3f\xa0"s}) {
    EXPECT_THAT([&] { ErrorsFor(cut); }, ThrowsMessage<InputError>(HasSubstr("ends inside")));
  }
}

}  // namespace
}  // namespace gnomon
