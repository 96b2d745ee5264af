// The C library's sine differs from system to system in its last bits; these do not. They are
// exact at multiples of 90 degrees, and elsewhere within a few units in the last place.
#pragma once

namespace gnomon {

// The angle must be finite.
double SinDegrees(double degrees);
double CosDegrees(double degrees);
double TanDegrees(double degrees);

}  // namespace gnomon
