// msvcrt's _wstat64 finds no folder whose name ends in a separator, as PowerShell completes it, and
// all of std::filesystem rests on that function. The linker's --wrap puts this one in its place.
#include <sys/stat.h>

#include <cerrno>
#include <string>

namespace gnomon {

using StatFunction = int (*)(const wchar_t* path, struct _stat64* status);
// NOLINTBEGIN(misc-use-internal-linkage): the linker uses them.
extern StatFunction stat_of_msvcrt asm("__real___imp__wstat64");
extern StatFunction stat_of_filesystem asm("__wrap___imp__wstat64");
// NOLINTEND(misc-use-internal-linkage)

namespace {

int StatAllowingSeparator(const wchar_t* path, struct _stat64* status) {
  if (stat_of_msvcrt(path, status) == 0) return 0;
  const std::wstring text = path;
  if (!text.ends_with(L'/') && !text.ends_with(L'\\')) return -1;
  const std::wstring folder = text.substr(0, text.find_last_not_of(L"/\\") + 1);
  if (stat_of_msvcrt(folder.c_str(), status) != 0) return -1;
  if (S_ISDIR(status->st_mode)) return 0;
  errno = ENOTDIR;
  return -1;
}

}  // namespace

StatFunction stat_of_filesystem = StatAllowingSeparator;

}  // namespace gnomon
