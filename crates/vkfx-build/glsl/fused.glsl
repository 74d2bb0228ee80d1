// The interface between a fused kernel and the steps (per-pixel effects) that are linked into it.

struct Pixel {
    ivec2 index;    // column and row, from the top left
    vec2 position;  // its centre, in pixels
    vec2 uv;        // its centre, from 0 to 1 across the picture
    vec2 size;      // the picture's size
    vec4 previous;  // the colour that the previous step was given
};

layout(constant_id = VKFX_CONSTANT_HAS_INPUT) const bool VKFX_HAS_INPUT = true;

layout(binding = VKFX_BINDING_FUSED_INPUT) uniform sampler2D vkfx_input;
layout(binding = VKFX_BINDING_FUSED_IMAGES) uniform sampler2D vkfx_images[VKFX_MAX_FUSED_IMAGES];
layout(binding = VKFX_BINDING_FUSED_OUTPUT) uniform restrict writeonly image2D vkfx_output;

// Each step is compiled as a separate module, whose `main` reads and writes these two globals. The linker
// fills the empty `vkfx_steps` with calls to those functions.
vec4 vkfx_color;
Pixel vkfx_pixel;

void vkfx_steps() {}

void vkfx_remember() { vkfx_pixel.previous = vkfx_color; }

// The picture's origin in the input (xy) and in the output (zw). Either may be a region of a larger image.
ivec4 vkfx_origins() { return vkfx_load_ivec4(1); }

// Threads beyond the border work on the last pixel and store nothing. That way no step reads out of bounds,
// and no branch stops the compiler from interleaving the work on a thread's pixels.
ivec2 vkfx_clamped(ivec2 index) { return min(index, output_size() - 1); }

// Fetches the pass's input picture, unfiltered. Returns transparent black if the pass does not need it.
vec4 fetch_input(ivec2 index) {
    return VKFX_HAS_INPUT ? fetch(vkfx_input, vkfx_clamped(index) + vkfx_origins().xy) : vec4(0.0);
}

layout(constant_id = VKFX_CONSTANT_DEPTH_IMAGE) const int VKFX_DEPTH_IMAGE = -1;

// Prefetches the depth that a step will read, or returns 0 if no step reads depth. A kernel that calls this
// along with its fetch of the picture hides the latency from that step.
float fetch_depth_early(ivec2 index) {
    if (VKFX_DEPTH_IMAGE < 0) return 0.0;
    return fetch(vkfx_images[VKFX_DEPTH_IMAGE < 0 ? 0 : VKFX_DEPTH_IMAGE], vkfx_clamped(index)).r;
}

// Runs the steps on `color` and stores the result. `under` is the picture beneath the layer, which the
// first step receives as `pixel.previous`.
void emit(ivec2 index, vec4 color, vec4 under) {
    vec2 size = vec2(output_size());
    vec2 position = vec2(vkfx_clamped(index)) + 0.5;
    vkfx_color = color;
    vkfx_pixel = Pixel(vkfx_clamped(index), position, position / size, size, under);
    vkfx_steps();
    color = storable(vkfx_color);
    // A vertically flipped output has minus its last row as its origin, so `abs` reverses the rows.
    ivec2 at = index + vkfx_origins().zw;
    if (is_inside(index, output_size())) imageStore(vkfx_output, ivec2(at.x, abs(at.y)), color);
}

// Blends a kernel's layer with the picture under it, and runs the steps that follow.
void emit(ivec2 index, vec4 layer) { emit(index, layer, finite(fetch_input(index))); }
