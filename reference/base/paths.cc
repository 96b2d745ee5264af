#include "reference/base/paths.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>

#include "reference/base/input_error.h"

namespace gnomon {

std::filesystem::path Resolved(const std::filesystem::path& path, std::error_code& error) {
#ifdef _WIN32
  // MinGW's `absolute` and `canonical` turn \\server\share into \server\share.
  const std::unique_ptr<wchar_t, void (*)(void*)> text(_wfullpath(nullptr, path.c_str(), 0),
                                                       std::free);
  error.assign(text ? 0 : errno, std::generic_category());
  const std::filesystem::path full = text ? text.get() : L"";
  return full.has_filename() ? full : full.parent_path();
#else
  const std::filesystem::path full = absolute(path, error);
  return error ? full : weakly_canonical(full, error);
#endif
}

std::filesystem::path Resolved(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path resolved = Resolved(path, error);
  if (error) throw InputError(path.string() + ": " + error.message());
  return resolved;
}

std::string WithSlashes(const std::filesystem::path& path) {
  std::string text = path.string();  // Its generic form would also join doubled slashes.
  std::ranges::replace(text, static_cast<char>(std::filesystem::path::preferred_separator), '/');
  return text;
}

}  // namespace gnomon
