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
    vec3 to_right = carried(vec3(0.0), first, last + 1, 1), to_left = carried(vec3(0.0), last, first - 1, -1);

    // A prefix sum in both directions. Each round doubles the spans whose light has been gathered.
    float left_over = pow(p.decay, float(span));
    [[dont_unroll]] for (int reach = 1;; reach *= 2) {
        leaving_right[thread] = to_right;
        leaving_left[thread] = to_left;
        barrier();
        if (reach >= kept_a_loop(THREADS)) break;
        if (thread >= reach) to_right += left_over * leaving_right[thread - reach];
        if (thread + reach < THREADS) to_left += left_over * leaving_left[thread + reach];
        left_over *= left_over;
        barrier();
    }
    vec3 from_left = thread > 0 ? leaving_right[thread - 1] : vec3(0.0);
    vec3 from_right = thread + 1 < THREADS ? leaving_left[thread + 1] : vec3(0.0);

    float gain = (1.0 - p.decay) / (1.0 + p.decay);
    for (int x = first; x <= min(last, output_size().x - 1); x++) {
        from_left += cell(x);
        vec3 light = gain * (from_left + carried(from_right, last, x, -1));
        imageStore(target, ivec2(x, gl_WorkGroupID.y), storable(vec4(light, 0.0)));
        from_left *= p.decay;
    }
}
