// error: an Unmanaged View cannot allocate
#include <heddle/core.hpp>

void misuse() { heddle::View<int*, heddle::MemoryUnmanaged> view("rho", 4); }
