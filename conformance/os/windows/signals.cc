#include "conformance/os/signals.h"

#include <windows.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace gnomon {
namespace {

std::atomic<void (*)(int)> interruption_handler;

// It runs on a thread of its own.
BOOL WINAPI OnConsoleEvent(DWORD event) {
  const bool from_keyboard = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  interruption_handler.load()(from_keyboard ? SIGINT : SIGTERM);
  // When the console closes, Windows ends the process as this returns, or after some seconds.
  if (!from_keyboard) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void CatchInterruptions(void (*handler)(int number)) {
  interruption_handler = handler;
  SetConsoleCtrlHandler(OnConsoleEvent, TRUE);
}

// With the status that a POSIX shell would show.
void DieOf(int number) { std::_Exit(128 + number); }

}  // namespace gnomon
