#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace gnomon {

// Starts a program with this process's environment, and `defaults` for the variables that are not
// set in it. `streams` become its descriptors from 0. Group 0 is a new process group. Throws
// std::system_error.
pid_t Spawn(std::vector<std::string> command, const std::map<std::string, std::string>& defaults,
            const std::vector<int>& streams, pid_t group);

}  // namespace gnomon
