#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "drivers/common/device.h"

namespace gnomon {

// The next message's body, or none at the end of the input. Throws InputError if the input holds
// something else, or ends inside a message.
std::optional<std::string> ReadBody(std::FILE* input);

// Answers requests until the input ends. The device is opened for the first of them; if that
// throws, the reason is the answer. Throws if a stream breaks.
void Serve(const std::function<std::unique_ptr<Device>()>& open, std::FILE* input,
           std::FILE* output);

}  // namespace gnomon
