// The plain loops of physics.cpp. They include nothing of Heddle.
#pragma once

namespace heddle::gate::twin {

void clamp(const float* in, float* out, int n);
void clamp(const double* in, double* out, int n);
void roots(const double* in, double* out, int n);
void limited_faces(const float* in, float* out, int side);
/// `in` is 8 arrays of n elements, and `out` 4.
void twelve_arrays(const double* in, double* out, int n);
double time_step(const double* speed, const double* pressure, int n);

}  // namespace heddle::gate::twin
