// Turns the calls of one frame into statements of C, as they are made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drivers/gl/context.h"
#include "drivers/gl/record/c_text.h"
#include "drivers/gl/record/signatures.h"
#include "drivers/protocol/messages.h"

namespace gnomon::gl {

struct Argument {
  double number = 0;  // It holds any GLint, GLuint or size exactly.
  const void* pointer = nullptr;
};

struct Call {
  Signature signature;
  std::string_view name;  // As it was loaded.
  std::vector<Argument> arguments;
  Argument result{};

  unsigned operator[](std::size_t i) const {
    return static_cast<unsigned>(static_cast<std::int64_t>(arguments[i].number));
  }
};

struct Statement {
  enum class Role : std::uint8_t { kCall, kHeading, kRequirement };
  std::string text{};
  Role role = Role::kCall;
};

// An array that a call was given.
struct DataArray {
  std::string variable{};
  std::string bytes{};
  std::string buffer{};  // The variable of the buffer that took it. None for texels.
  unsigned type = 0;     // Of texels.
  int row = 0;           // Their bytes in a line.
};

// How a buffer was first drawn from.
struct BufferLayout {
  unsigned type = 0;
  int stride = 0;
};

// The array that holds the expected plane.
struct PixelRead {
  std::string variable{};
  unsigned format = 0;
  unsigned type = 0;
  std::string layer{};         // Such as "[2]", if it has several.
  std::size_t statements = 0;  // Up to its read. No later one can matter.
};

// What the transcript has gathered. Variables have provisional names until all are known.
struct Notes {
  ContextRequest context{};
  int contexts = 0;
  std::vector<Statement> statements{};
  std::vector<DataArray> arrays{};
  std::map<std::string, BufferLayout> layouts{};
  std::vector<std::pair<std::string, std::string>> shaders{};  // Each variable with its source.
  std::map<unsigned, std::string> attributes{};                // By location.
  std::optional<PixelRead> checked{};
};

class Transcript {
 public:
  // The request must outlive it.
  Transcript(const RecordRequest& request, DeviceInfo device);

  const RecordRequest& request() const { return request_; }
  const DeviceInfo& device() const { return device_; }
  bool is_es() const { return device_.driver_version.starts_with("OpenGL ES"); }
  const Notes& notes() const { return notes_; }

  // From each provisional name to one that says what the variable is.
  Replacements FinalNames() const;

  // The command is one of the request's frame.
  void Begin(const Command& command);

  void NoteContext(const ContextRequest& request);
  void NoteSwap();
  // The call has returned, and its pointers are still good.
  void Note(const Call& call);

 private:
  // With the letter of its kind in signatures.h.
  using ObjectKey = std::pair<char, unsigned>;

  bool IsOver() const { return checked_reads_left_ == 0; }

  void Add(std::string text, Statement::Role role = Statement::Role::kCall);
  void Require(const std::string& condition, bool once);
  std::string NewVariable(std::string stem);
  void Rename(const std::string& variable, std::string stem);

  void NoteStatement(const Call& call);
  void NoteShaderStep(const Call& call);
  void NoteQuery(const Call& call);
  void NoteUse(const Call& call);
  void NoteRead(const Call& call, const std::string& statement);

  std::string ArgumentText(const Call& call, std::size_t i);
  std::string ObjectText(char kind, unsigned name) const;
  std::string Generated(const Call& call);
  std::string BufferDataText(const Call& call, std::size_t i);
  std::string TexelsText(const Call& call, std::size_t i);
  std::string DestinationText(const Call& call, std::size_t i);
  std::string Stored(DataArray array, std::string stem);

  const RecordRequest& request_;
  DeviceInfo device_;
  Notes notes_;
  std::vector<std::string> stems_;  // Of each variable.
  std::size_t heading_place_ = 0;   // Before the calls of the states that a command follows.
  bool after_state_ = false;
  const Capture* capture_ = nullptr;
  int checked_reads_left_ = -1;
  PixelRead read_;  // The latest.
  std::set<std::string> required_;

  // Of the current context.
  std::map<ObjectKey, std::string> objects_;
  std::map<unsigned, std::string> bound_;  // By target.
  std::map<std::pair<std::string, unsigned>, std::string> uniforms_;
  std::string program_;
  std::vector<std::string> stages_;  // Of the program that is being built.
};

}  // namespace gnomon::gl
