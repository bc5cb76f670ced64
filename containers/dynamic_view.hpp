// An array of rank 1 that grows in chunks, with its copies and mirrors.
#pragma once

#include <heddle/containers/dynamic_view/copy.hpp>
#include <heddle/containers/dynamic_view/view.hpp>
