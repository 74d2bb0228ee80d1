/* vkfx
images = ["source"]
outputs = ["target"]
tile = [32768, 1]  # a whole row

[data]
decay = "float"  # what is left of a streak after one cell
*/
// Spreads each cell along its row, fading exponentially, at the same cost for any length.
//
// A workgroup takes one row, and each thread a span of it. A span affects the rest of the row only through
// the light that leaves its two ends, so that is all that the threads exchange.

const int THREADS = 128;

layout(local_size_x = THREADS) in;

shared vec3 leaving_left[THREADS];
shared vec3 leaving_right[THREADS];

vec3 cell(int x) {
    return x < output_size().x ? fetch(source, ivec2(x, gl_WorkGroupID.y)).rgb : vec3(0.0);
}

// Carries light over the cells from `start` to just before `end`, gathering theirs.
vec3 carried(vec3 light, int start, int end, int way) {
    for (int x = start; x != end; x += way) light = p.decay * (light + cell(x));
    return light;
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    int span = (output_size().x + THREADS - 1) / THREADS;
    int first = thread * span, last = first + span - 1;
    leaving_right[thread] = carried(vec3(0.0), first, last + 1, 1);
    leaving_left[thread] = carried(vec3(0.0), last, first - 1, -1);
    barrier();

    float across_span = pow(p.decay, float(span));
    vec3 from_left = vec3(0.0), from_right = vec3(0.0);
    for (int i = 0; i < thread; i++) from_left = across_span * from_left + leaving_right[i];
    for (int i = THREADS - 1; i > thread; i--) from_right = across_span * from_right + leaving_left[i];

    float gain = (1.0 - p.decay) / (1.0 + p.decay);
    for (int x = first; x <= min(last, output_size().x - 1); x++) {
        from_left += cell(x);
        vec3 light = gain * (from_left + carried(from_right, last, x, -1));
        imageStore(target, ivec2(x, gl_WorkGroupID.y), storable(vec4(light, 0.0)));
        from_left *= p.decay;
    }
}
