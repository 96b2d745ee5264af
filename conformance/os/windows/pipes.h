// Pipes whose end in this process never blocks. The other end is an ordinary one, for a child.
#pragma once

#include <string>
#include <string_view>

#include "conformance/os/windows/handle.h"

namespace gnomon {

class OverlappedPipe {
 public:
  // The child's end, which can be inherited. Close it once the child has started.
  Handle& other_end() { return other_end_; }

  bool open() const { return end_ != nullptr; }
  HANDLE event() const { return event_.get(); }

  // Ends the operation that is under way, if there is one.
  void Cancel();
  void Close();

 protected:
  // Throws std::system_error.
  explicit OverlappedPipe(bool inbound);
  ~OverlappedPipe() { Close(); }

  HANDLE end() const { return end_.get(); }
  OVERLAPPED* NewOperation();
  // Takes what ReadFile or WriteFile has returned. A failure closes the pipe.
  void Started(BOOL done);
  bool IsBusy();

 private:
  Handle end_;
  Handle other_end_;
  Handle event_;
  OVERLAPPED operation_{};
  bool pending_ = false;
};

class ReadingPipe : public OverlappedPipe {
 public:
  ReadingPipe() : OverlappedPipe(/*inbound=*/true) {}

  // Appends what has arrived, up to `most` bytes, and says whether anything had.
  bool Read(std::string& bytes, std::size_t most);

  // Until Cancel, has the event set when there is something to read or the pipe breaks.
  void Watch();
};

class WritingPipe : public OverlappedPipe {
 public:
  WritingPipe() : OverlappedPipe(/*inbound=*/false) {}
  ~WritingPipe() { Close(); }  // While the block is still there.

  // Takes nothing while the last block is on its way. The event is set when that has gone.
  std::size_t Offer(std::string_view bytes);

 private:
  std::string block_;
};

}  // namespace gnomon
