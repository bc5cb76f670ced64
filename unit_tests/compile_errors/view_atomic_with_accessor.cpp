// error: so it cannot also be Atomic
#include <heddle/interop/mdspan.hpp>

heddle::View<int*, heddle::default_accessor<int>, heddle::MemoryTraits<heddle::Atomic>> misuse;
