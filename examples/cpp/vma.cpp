// The one file that holds VMA's implementation.
#define VMA_IMPLEMENTATION
#include "renderer.hpp"
