/* vkfx
images = ["depth"]
outputs = ["found"]

[data]
planes = "vec4[2]"
far_depth = "float"
given = "float"   # one over the focus distance, or 0 for autofocus
aperture = "float"
size = "vec2"
centre = "vec2"   # of the area to search, in pixels
radius = "float"
*/
// Autofocus: finds the closest surface in a disc, with one tap per thread. Stores the closeness (one over
// the distance) that is in focus, and the factor from a difference in closeness to a fraction of the widest
// blur.

#include "dof_lens.glsl"
#include "include/sunflower.glsl"

const int THREADS = 128;

layout(local_size_x = THREADS) in;

// Floats that are not negative sort as their bits do.
shared uint closest;

void main() {
    int thread = int(gl_LocalInvocationIndex);
    if (thread == 0) closest = 0u;
    barrier();
    vec2 position = p.centre + (thread == 0 ? 0.0 : p.radius) * sunflower_seed(thread, THREADS);
    ivec2 index = ivec2(clamp(position, vec2(0.0), p.size - 1.0));
    atomicMax(closest, floatBitsToUint(abs(dof_closeness(depth, index, p.planes, p.far_depth))));
    barrier();
    float closeness = p.given > 0.0 ? p.given : uintBitsToFloat(closest);
    if (thread == 0) imageStore(found, ivec2(0), vec4(closeness, p.aperture / max(closeness, DOF_TINY), 0.0, 0.0));
}
