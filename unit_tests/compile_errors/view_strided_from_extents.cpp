// error: a strided View needs a LayoutStride
#include <heddle/core.hpp>

void misuse() { heddle::View<int*, heddle::LayoutStride> view("rho", 4); }
