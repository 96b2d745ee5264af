// What libgnomon-record.so, inside a program, hands to `gnomon record`. Both come from one build,
// so this is no stable format.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon::preload {

inline constexpr const char* kLibraryName = "libgnomon-record.so";
inline constexpr const char* kFolderVariable = "GNOMON_RECORD_FOLDER";
inline constexpr const char* kFrameVariable = "GNOMON_RECORD_FRAME";  // Unset for any frame.

// The library writes these into the folder, each in one step. The first two end its work.
inline constexpr const char* kFrameFile = "frame";
inline constexpr const char* kRefusalFile = "refusal";    // Why there will be no frame.
inline constexpr const char* kProgressFile = "progress";  // What the program has done so far.

// Its triangles are the next corners of the frame. The state names no buffer.
struct RecordedDraw {
  State state{};
  std::uint32_t corners = 0;
  bool of_quads = false;  // The device may have drawn each pair with its other diagonal.
};

// It stands for the next readout of the frame.
struct RecordedCapture {
  bool with_depth = false;
};

// The steps so far were in another buffer, and a blit brought its depth here.
struct RecordedBlit {};

using RecordedStep = std::variant<Clear, RecordedDraw, RecordedCapture, RecordedBlit>;

// What the program's device holds, resolved to one sample. A plane that was not read is empty.
struct Contents {
  Image<StoredDepth> depth{};
  Image<std::uint8_t> stencil{};
};

// Bits for the planes of a pixel that do not follow from the recorded steps.
inline constexpr std::uint8_t kDepthUnknown = 1;
inline constexpr std::uint8_t kStencilUnknown = 2;

struct Readout {
  Contents contents{};
  Image<std::uint8_t> unknown{};
};

// The calls that are left out for one reason.
struct Omission {
  std::string what{};  // Such as "draws with a clip plane".
  int count = 0;
};

struct RecordedFrame {
  int number = 0;
  Target target{};
  std::vector<RecordedStep> steps{};
  std::vector<Float4> corners{};  // As OpenGL's clip positions; each draw's matrix converts them.
  std::vector<Readout> readouts{};
  std::vector<Omission> omissions{};
  std::vector<std::string> assumptions{};  // Sentences.

  std::string renderer{};
  std::string version{};
  int subpixel_bits = 0;
  std::vector<SamplePosition> sample_positions{};  // Empty for one sample, or if unknown.
};

// Appends values to bytes, or takes them from the bytes' start, in one order for both.
class Archive {
 public:
  static std::string Write(RecordedFrame frame) {
    Archive archive;
    archive.Pass(frame);
    return std::move(archive.written_);
  }

  static RecordedFrame Read(std::string_view bytes) {
    Archive archive;
    archive.reads_ = true;
    archive.unread_ = bytes;
    RecordedFrame frame;
    archive.Pass(frame);
    return frame;
  }

 private:
  void Bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (!reads_) {
      written_.append(static_cast<const char*>(data), size);
      return;
    }
    if (size > unread_.size()) throw std::runtime_error("the recording is cut short");
    std::memcpy(data, unread_.data(), size);
    unread_.remove_prefix(size);
  }

  template <class Value>
  void Pass(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      Bytes(&value, sizeof value);
    } else {
      std::size_t size = value.size();
      Pass(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        Bytes(value.data(), size * sizeof value[0]);
      } else {
        for (auto& each : value) Pass(each);
      }
    }
  }

  void All(auto&... values) { (Pass(values), ...); }

  template <class Pixel>
  void Pass(Image<Pixel>& image) {
    All(image.width, image.height, image.pixels);
  }
  void Pass(Readout& each) { All(each.contents.depth, each.contents.stencil, each.unknown); }
  void Pass(Omission& each) { All(each.what, each.count); }
  void Pass(RecordedFrame& frame) {
    All(frame.number, frame.target, frame.steps, frame.corners, frame.readouts, frame.omissions,
        frame.assumptions, frame.renderer, frame.version, frame.subpixel_bits,
        frame.sample_positions);
  }

  bool reads_ = false;
  std::string written_;
  std::string_view unread_;
};

}  // namespace gnomon::preload
