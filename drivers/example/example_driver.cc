// The protocol of docs/protocol.md with none of gnomon's code. Its device is a stencil buffer that
// can only be cleared and read: a start for a back end of your own.
#include <array>
#include <cstdint>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Json = nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

std::optional<Json> Receive() {
  std::string header(8, '\0');
  if (!std::cin.read(header.data(), 8)) return std::nullopt;
  if (!header.starts_with("GNMN")) throw std::runtime_error("the input is no message");
  std::uint32_t length = 0;
  for (int i = 7; i >= 4; --i) length = length << 8 | static_cast<std::uint8_t>(header[i]);
  std::string body(length, '\0');
  std::cin.read(body.data(), length);
  return Json::from_cbor(body);
}

void Send(const Json& message) {
  std::string body;
  Json::to_cbor(message, body);
  std::cout << "GNMN";
  for (int i = 0; i < 4; ++i) std::cout.put(static_cast<char>(body.size() >> (8 * i)));
  std::cout << body << std::flush;
}

Json Describe() {
  return {{"renderer", "example"},
          {"driver_version", "1"},
          {"library", "built in"},
          {"software", true},
          {"profile",
           {{"api", "vulkan"},  // Whose rules the device is held to.
            {"subpixel_bits", 8},
            {"depth_format", "d24s8"},
            {"max_image_size", 1024},
            {"capabilities", Json::array({"d24s8"})}}}};
}

// A key that has its default value is left out.
void Clear(const Json& clear, int width, int height, Bytes& stencil) {
  if (!clear.contains("stencil")) return;
  const int value = clear.at("stencil");
  const int mask = clear.value("stencil_mask", 255);
  const auto [left, top, columns, rows] = clear.value("rect", std::array{0, 0, width, height});
  for (int y = top; y < top + rows; ++y) {
    for (int x = left; x < left + columns; ++x) {
      std::uint8_t& pixel = stencil.at(y * width + x);
      pixel = (pixel & ~mask) | (value & mask);
    }
  }
}

Json Run(const Json& frame) {
  const int width = frame.at("target").at("width");
  const int height = frame.at("target").at("height");
  Bytes stencil(static_cast<std::size_t>(width) * height, 165);
  Json captures = Json::array();
  for (const Json& command : frame.at("commands")) {
    const std::string name = command.begin().key();
    const Json& arguments = command.front();
    if (name == "clear") {
      Clear(arguments, width, height, stencil);
    } else if (name == "capture" && arguments.at("planes") == Json::array({"stencil"})) {
      const Json image{{"width", width}, {"height", height}, {"pixels", Json::binary(stencil)}};
      captures.push_back({{"name", arguments.at("name")}, {"stencil", image}});
    } else {
      throw std::runtime_error("the example cannot do this " + name);
    }
  }
  return captures;
}

Json Answer(const Json& request) {
  Json reply{{"protocol", 1}, {"id", request.at("id")}};
  try {
    if (request.contains("describe")) {
      reply["device"] = Describe();
    } else {
      reply["captures"] = Run(request.at("run").at("frame"));
    }
  } catch (const std::exception& error) {
    reply["error"] = {{"message", error.what()}};
  }
  return reply;
}

}  // namespace

int main() {
  try {
    while (const std::optional<Json> request = Receive()) Send(Answer(*request));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
