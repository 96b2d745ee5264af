#include "reference/base/files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdio>
#include <memory>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/base/text_lines.h"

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

TEST(Files, ALinkIsReplacedAndItsTargetKept) {
  const ScratchFolder folder;
  std::filesystem::create_symlink(folder.Write("target", "old"), folder.path() / "link");
  EXPECT_EQ(ReadFile(folder.Write("link", "new")), "new");
  EXPECT_EQ(ReadFile(folder.path() / "target"), "old");
}

// As /dev/stdout is, when the output is redirected to a file.
TEST(Files, ALinkToAnOpenStreamIsNotReplaced) {
  const ScratchFolder folder;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
      std::fopen(folder.Write("log", "old").c_str(), "a"), std::fclose);
  const std::filesystem::path link = folder.path() / "stdout";
  std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(fileno(stream.get())), link);
  EXPECT_THAT([&] { WriteFile(link, "new"); },
              ThrowsMessage<InputError>(HasSubstr("stdout: cannot write: not a regular file")));
  EXPECT_TRUE(is_symlink(link));
  EXPECT_EQ(ReadFile(link), "old");
}

TEST(Files, TheLongestNameCanBeWritten) {
  const ScratchFolder folder;
  EXPECT_EQ(ReadFile(folder.Write(std::string(255, 'n'), "text")), "text");
}

// A cap on the size of files stops a write half-way, as a full disk does.
TEST(Files, AWriteThatRunsOutOfRoomLeavesTheOldFileWhole) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("kept", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{.rlim_cur = 100, .rlim_max = before.rlim_max};
  // The shorter write fails only when its buffer is flushed.
  for (const std::size_t size : {200, 1 << 20}) {
    const auto write = [&] {
      const auto handler = std::signal(SIGXFSZ, SIG_IGN);
      setrlimit(RLIMIT_FSIZE, &small);
      const std::shared_ptr<void> restore(nullptr, [&](void*) {
        setrlimit(RLIMIT_FSIZE, &before);
        std::signal(SIGXFSZ, handler);
      });
      WriteFile(path, std::string(size, 'x'));
    };
    EXPECT_THAT(write, ThrowsMessage<InputError>(HasSubstr("kept: cannot write: File too large")));
    EXPECT_EQ(ReadFile(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  }
}

TEST(Files, ALimitAdmitsItsLastByte) {
  const ScratchFolder folder;
  const auto read = [&](std::size_t size) {
    return ReadTextFile(folder.Write("list", std::string(size, 'x')), {"a list", 1}).size();
  };
  EXPECT_EQ(read(1 << 20), 1U << 20);
  EXPECT_THAT([&] { read((1 << 20) + 1); },
              ThrowsMessage<InputError>(HasSubstr("list: a list may be at most 1 MiB")));
}

TEST(Text, IsUtf8WithoutAMarkWhateverWasSaved) {
  using namespace std::string_literals;
  const std::string text = "a\u00e9\u20ac\U0001f600";
  EXPECT_EQ(TextOf(text), text);
  EXPECT_EQ(TextOf("\xef\xbb\xbf" + text), text);
  EXPECT_EQ(TextOf("\xff\xfe\x61\0\xe9\0\xac\x20\x3d\xd8\0\xde"s), text);
  EXPECT_EQ(TextOf("\xfe\xff\0\x61\0\xe9\x20\xac\xd8\x3d\xde\0"s), text);
  for (const std::string& bad : {"\x3d\xd8"s, "\0\xde\x61\0"s, "\0\0"s, "a"s}) {
    EXPECT_THROW(TextOf("\xff\xfe" + bad), InputError);
  }
}

}  // namespace
}  // namespace gnomon
