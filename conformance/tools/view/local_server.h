// An HTTP server for one page in a browser on this machine.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

namespace gnomon {

inline constexpr std::size_t kMaxRequestBytes = std::size_t{32} << 20;

struct Query {
  std::map<std::string, std::string> parameters{};
  std::string body{};

  // These throw InputError if the parameter is missing or out of range.
  const std::string& Text(const std::string& name) const;
  double Number(const std::string& name, double min, double max) const;
};

struct Site {
  std::string page{};  // The answer to GET /.
  // The answers to POST, by path. One runs at a time, and what it throws is sent as an error.
  std::map<std::string, std::function<std::string(const Query&)>> actions{};
};

// Listens on 127.0.0.1, on a free port if `port` is 0, until WasInterrupted. It refuses
// requests that name another host or come from another origin. Throws InputError if it cannot
// listen.
void Serve(const Site& site, int port, const std::function<void(const std::string& url)>& on_ready);

}  // namespace gnomon
