// Most calls return nothing, so their errors show only in the debug layer or as a removed device.
#pragma once

#include <fmt/format.h>
#include <windows.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace gnomon::dxgi {

// Throws the errors in the queue, and empties it. A warning is about valid use, so it is only
// printed.
template <class Message, class InfoQueue>
void CheckMessages(InfoQueue& queue) {
  constexpr int kWarning = 2;  // Graver ones are below it.
  std::string errors;
  const UINT64 count = queue.GetNumStoredMessagesAllowedByRetrievalFilter();
  for (UINT64 i = 0; i < count; ++i) {
    SIZE_T size = 0;
    if (FAILED(queue.GetMessage(i, nullptr, &size))) continue;
    std::vector<Message> storage(size / sizeof(Message) + 1);  // The text follows.
    Message& message = storage.front();
    if (FAILED(queue.GetMessage(i, &message, &size))) continue;
    if (message.Severity < kWarning) {
      errors += fmt::format(" {}", message.pDescription);
    } else if (message.Severity == kWarning) {
      fmt::print(stderr, "the debug layer warns: {}\n", message.pDescription);
    }
  }
  queue.ClearStoredMessages();
  if (!errors.empty()) throw std::runtime_error("the debug layer reports:" + errors);
}

template <class Device>
void CheckNotRemoved(Device& device) {
  if (const HRESULT reason = device.GetDeviceRemovedReason(); FAILED(reason)) {
    throw std::runtime_error(
        fmt::format("the device was removed: {:#010x}", static_cast<std::uint32_t>(reason)));
  }
}

}  // namespace gnomon::dxgi
