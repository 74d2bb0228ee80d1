/* vkfx
images = ["metered"]
outputs = ["report"]
*/
// Copies the exposure gain to the texel that the host reads back. The metered texel itself may be a history,
// which stays on the device.

layout(local_size_x = 1) in;

void main() {
    imageStore(report, ivec2(0), vec4(fetch(metered, ivec2(0)).x, 0.0, 0.0, 0.0));
}
