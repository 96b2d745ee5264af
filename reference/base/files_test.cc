#include "reference/base/files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Files, BytesComeBackUnchanged) {
  const ScratchFolder folder;
  const std::string bytes = std::string("a\0\r\n\x1a", 5) + std::string(100'000, 'x');
  EXPECT_EQ(ReadFile(folder.Write("bytes", bytes)), bytes);
  EXPECT_EQ(ReadFile(folder.Write("bytes", "")), "");
}

TEST(Files, AFailedReadNamesTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { ReadFile(folder.path() / "absent"); },
              ThrowsMessage<InputError>(HasSubstr("absent: cannot read: No such file")));
  EXPECT_THAT([&] { ReadFile(folder.path()); },
              ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "taken");
  EXPECT_THAT([&] { folder.Write("taken", "text"); },
              ThrowsMessage<InputError>(HasSubstr("taken: cannot write")));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, ARewrittenFileKeepsItsPermissions) {
  const ScratchFolder folder;
  constexpr auto kShared = std::filesystem::perms{0660};
  std::filesystem::permissions(folder.Write("shared", "old"), kShared);
  EXPECT_EQ(std::filesystem::status(folder.Write("shared", "new")).permissions(), kShared);
}

TEST(Files, APipeIsNotReplaced) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
  EXPECT_THAT([&] { folder.Write("pipe", "text"); },
              ThrowsMessage<InputError>(HasSubstr("pipe: cannot write: not a regular file")));
  EXPECT_TRUE(std::filesystem::is_fifo(folder.path() / "pipe"));
}

}  // namespace
}  // namespace gnomon
