// error: include <heddle/interop/mdspan.hpp> for a View with a layout or accessor of your own
#include <heddle/core.hpp>

heddle::View<int*, heddle::default_accessor<int>> misuse;
