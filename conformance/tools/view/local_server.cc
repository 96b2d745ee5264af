#include "conformance/tools/view/local_server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <charconv>
#include <chrono>
#include <mutex>
#include <thread>

#include "conformance/os/interruption.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

template <class Number>
bool Parse(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

// Any other name may be a site that points its DNS here. Any port will do, for `ssh -L`.
bool IsLoopback(std::string_view host) {
  const std::size_t colon = host.find(':');
  std::uint16_t port = 0;
  if (colon != std::string_view::npos && !Parse(host.substr(colon + 1), port)) return false;
  return host.substr(0, colon) == kLoopback || host.substr(0, colon) == "localhost";
}

void Refuse(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason, "text/plain; charset=utf-8");
}

// Runs before the body is read. The library's own limit misses chunked and compressed bodies.
httplib::Server::HandlerResponse Guard(const httplib::Request& request,
                                       httplib::Response& response) {
  const std::string host = request.get_header_value("Host");
  const bool is_post = request.method == "POST";
  std::size_t length = 0;
  if (!IsLoopback(host)) {
    Refuse(response, 403, "only 127.0.0.1 and localhost are served");
  } else if (request.has_header("Origin") &&
             request.get_header_value("Origin") != "http://" + host) {
    Refuse(response, 403, "requests from other origins are refused");
  } else if (!is_post && request.method != "GET") {
    Refuse(response, 405, "only GET and POST are served");
  } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
             (is_post && !Parse(request.get_header_value("Content-Length"), length))) {
    Refuse(response, 411, "a request must state its length, and have no encoding");
  } else if (length > kMaxRequestBytes) {
    Refuse(response, 413, fmt::format("a request may be at most {} MiB", kMaxRequestBytes >> 20));
  } else {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  return httplib::Server::HandlerResponse::Handled;
}

void Secure(httplib::Server& server) {
  server.set_pre_routing_handler(Guard);
  server.set_payload_max_length(kMaxRequestBytes);
  // Or the unread body of a refused request would be taken for the next request.
  server.set_keep_alive_max_count(1);
  // The default, SO_REUSEPORT, would let two viewers share a port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

}  // namespace

const std::string& Query::Text(const std::string& name) const {
  const auto found = parameters.find(name);
  if (found == parameters.end()) throw InputError(name + ": the parameter is missing");
  return found->second;
}

double Query::Number(const std::string& name, double min, double max) const {
  double number = 0;
  if (Parse(Text(name), number) && number >= min && number <= max) return number;
  throw InputError(fmt::format("{}: must be a number from {:g} to {:g}", name, min, max));
}

void Serve(const Site& site, int port,
           const std::function<void(const std::string& url)>& on_ready) {
  httplib::Server server;
  Secure(server);
  server.set_tcp_nodelay(true);
  server.set_keep_alive_timeout(1);  // A browser's spare connections delay the exit by this.
  server.Get("/", [&](const httplib::Request&, httplib::Response& response) {
    // With a provider, as the library would spend a second on compressing a plain body.
    response.set_content_provider(
        site.page.size(), "text/html; charset=utf-8",
        [&](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
          const std::string part = site.page.substr(std::min(offset, site.page.size()), length);
          return !part.empty() && sink.write(part.data(), part.size());
        });
  });
  std::mutex mutex;
  for (const auto& entry : site.actions) {
    server.Post(entry.first, [&](const httplib::Request& request, httplib::Response& response) {
      const std::scoped_lock lock(mutex);
      try {
        const Query query{{request.params.begin(), request.params.end()}, request.body};
        response.set_content(entry.second(query), "application/octet-stream");
      } catch (const std::exception& error) {
        Refuse(response, 400, error.what());
      }
    });
  }

  const int bound = port == 0 ? server.bind_to_any_port(kLoopback) : port;
  if (bound < 0 || (port != 0 && !server.bind_to_port(kLoopback, port))) {
    throw InputError(
        fmt::format("cannot listen on {}:{}; --port 0 takes a free port", kLoopback, port));
  }
  const std::jthread watcher([&](const std::stop_token& finished) {
    while (!finished.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (WasInterrupted() && server.is_running()) break;
    }
    if (!finished.stop_requested()) server.stop();
  });
  on_ready(fmt::format("http://{}:{}/", kLoopback, bound));
  server.listen_after_bind();
}

}  // namespace gnomon
