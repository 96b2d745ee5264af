#include "drivers/windows/system.h"

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>

namespace gnomon::windows {
namespace {

HWND NewWindow(int width, int height) {
  const WNDCLASSA window_class{.style = CS_OWNDC,
                               .lpfnWndProc = DefWindowProcA,
                               .cbClsExtra = 0,
                               .cbWndExtra = 0,
                               .hInstance = GetModuleHandleA(nullptr),
                               .hIcon = nullptr,
                               .hCursor = nullptr,
                               .hbrBackground = nullptr,
                               .lpszMenuName = nullptr,
                               .lpszClassName = "gnomon"};
  RegisterClassA(&window_class);  // It fails from the second time on, which does no harm.
  return CreateWindowA("gnomon", "gnomon", WS_POPUP, 0, 0, width, height, nullptr, nullptr,
                       window_class.hInstance, nullptr);
}

}  // namespace

void Check(HRESULT result, std::string_view call) {
  if (SUCCEEDED(result)) return;
  throw std::runtime_error(
      fmt::format("{} failed: {:#010x}", call, static_cast<std::uint32_t>(result)));
}

bool IsWinesOwn(HMODULE library) {
  constexpr std::string_view kMark = "Wine builtin DLL";
  const char* after_header = reinterpret_cast<const char*>(library) + sizeof(IMAGE_DOS_HEADER);
  return std::string_view(after_header, kMark.size()) == kMark;
}

Export ExportOf(HMODULE library, const char* name) {
  const FARPROC address = GetProcAddress(library, name);
  if (address == nullptr)
    throw std::runtime_error(fmt::format("{} lacks {}", PathOf(library), name));
  return reinterpret_cast<Export>(address);
}

HMODULE LibraryHolding(const void* address) {
  HMODULE library = nullptr;
  GetModuleHandleExA(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const char*>(address), &library);
  return library;
}

std::filesystem::path FileOf(HMODULE library) {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(library, path.data(), path.size()));
  return path;
}

std::string PathOf(HMODULE library) { return Utf8(FileOf(library).native()); }

std::string WineVersion() {
  const auto version =
      reinterpret_cast<Export>(GetProcAddress(GetModuleHandleA("ntdll.dll"), "wine_get_version"));
  return version == nullptr ? "" : reinterpret_cast<const char* (*)()>(version)();
}

std::string Utf8(std::wstring_view text) {
  const std::u8string bytes = std::filesystem::path(text).u8string();
  return {bytes.begin(), bytes.end()};
}

Window::Window(int width, int height) : handle_(NewWindow(width, height)) {
  if (handle_ == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot create a window: error {}; is there a display?", GetLastError()));
  }
}

Window::~Window() { DestroyWindow(handle_); }

}  // namespace gnomon::windows
