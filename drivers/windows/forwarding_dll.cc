// A d3d9.dll for tests, in the place of a user's DXVK: it says that it ran, and calls the system's.
#include <windows.h>

#include <cstdio>

extern "C" __declspec(dllexport) void* WINAPI
Direct3DCreate9(UINT version) {  // NOLINT(readability-identifier-naming)
  std::fputs("forwarding Direct3DCreate9\n", stderr);
  std::fflush(stderr);
  const HMODULE system = LoadLibraryA(R"(C:\windows\system32\d3d9.dll)");
  const auto create = reinterpret_cast<void (*)()>(GetProcAddress(system, "Direct3DCreate9"));
  return reinterpret_cast<decltype(&Direct3DCreate9)>(create)(version);
}
