// What every vkfx shader can use without including it.

const float PI = 3.14159265358979;
const float TAU = 2.0 * PI;

#include <vkfx/params.glsl>
#include <vkfx/color.glsl>
#include <vkfx/image.glsl>
#include <vkfx/camera.glsl>
