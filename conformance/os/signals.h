// What interruption.cc needs of each system.
#pragma once

namespace gnomon {

// Each request to stop then calls the handler with its signal's number, on any thread and perhaps
// inside a signal handler.
void CatchInterruptions(void (*handler)(int number));

// Ends the process, so that its parent sees what stopped it.
[[noreturn]] void DieOf(int number);

}  // namespace gnomon
