// The input and the output of a fused kernel, which passes each pixel through the steps before it stores it.

layout(constant_id = VKFX_CONSTANT_HAS_INPUT) const bool VKFX_HAS_INPUT = true;

layout(binding = VKFX_BINDING_FUSED_INPUT) uniform sampler2D vkfx_input;
layout(binding = VKFX_BINDING_FUSED_IMAGES) uniform sampler2D vkfx_images[VKFX_MAX_FUSED_IMAGES];
layout(binding = VKFX_BINDING_FUSED_OUTPUT) uniform restrict writeonly image2D vkfx_output;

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

layout(constant_id = VKFX_CONSTANT_LOADS_INPUT) const bool VKFX_LOADS_INPUT = false;

// As `loaded`, for a finite texel from `fetch_input`.
vec4 loaded_input(vec4 texel, ivec2 index) {
    return VKFX_LOADS_INPUT ? vkfx_loaded(texel, vkfx_clamped(index), output_size()) : texel;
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
    vkfx_begin_pixel(vkfx_clamped(index), output_size(), color, under);
    vkfx_steps();
    color = storable(vkfx_color);
    // A vertically flipped output has minus its last row as its origin, so `abs` reverses the rows.
    ivec2 at = index + vkfx_origins().zw;
    if (is_inside(index, output_size())) imageStore(vkfx_output, ivec2(at.x, abs(at.y)), color);
}

// Blends a kernel's layer with the picture under it, and runs the steps that follow.
void emit(ivec2 index, vec4 layer) { emit(index, layer, loaded_input(finite(fetch_input(index)), index)); }
