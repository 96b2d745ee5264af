#pragma once

#include <array>
#include <optional>
#include <vector>

#include "drivers/gl/storage.h"
#include "reference/frame/surface_commands.h"

namespace gnomon::gl {

struct Attachments {
  struct Point {
    const Storage* storage = nullptr;  // Null if the plane is not attached.
    int level = 0;
    int layer = 0;
    int layers = 1;
    friend bool operator==(const Point&, const Point&) = default;
  };

  // Attaches each plane that the storage has.
  Attachments& Add(const Point& point);

  Point& operator[](Plane plane) { return points[static_cast<std::size_t>(plane)]; }
  const Point& operator[](Plane plane) const { return points[static_cast<std::size_t>(plane)]; }
  const Point& first() const;
  Rect bounds() const { return first().storage->surface().bounds(first().level); }

  std::array<Point, 3> points{};
  int implicit_samples = 1;
  friend bool operator==(const Attachments&, const Attachments&) = default;
};

// A framebuffer object, or the default framebuffer if the storage is a window's.
class Framebuffer {
 public:
  // Leaves it bound. Throws unless it is complete and has at least the bits that the formats name:
  // Unsupported where OpenGL lets a device refuse it.
  Framebuffer(Objects& objects, const Attachments& attachments);

  const Attachments& attachments() const { return attachments_; }
  GLuint name() const { return name_; }
  Rect bounds() const { return attachments_.bounds(); }
  int samples() const;  // As asked for.

  // A format gets "at least the internal component sizes" (OpenGL ES 3.0, section 4.4.2.2). A
  // deeper buffer is no fault, but it parts depths that the format makes equal.
  bool has_exact_bits() const { return has_exact_bits_; }

  void Bind() const { objects_->BindFramebuffers(name_, name_); }

  // Binds both. The copy's views are not looked at.
  void BlitFrom(const Framebuffer& from, const CopySurface& copy) const;

  // The rest needs it bound.

  int BitsOf(Plane plane) const;

  // None if it has more samples than were asked for, or one off the grid of sixteenths. Throws if
  // it has fewer.
  std::optional<std::vector<SamplePosition>> SamplePositions() const;

  void Invalidate(const Planes& planes, const std::optional<Rect>& area) const;

 private:
  void Attach(Plane plane) const;
  void RequireComplete() const;
  void CheckBits();

  Objects* objects_;
  Attachments attachments_;
  GLuint name_ = 0;
  bool has_exact_bits_ = true;
};

}  // namespace gnomon::gl
