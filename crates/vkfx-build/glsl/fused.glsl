// What a fused kernel shares with the steps that follow it.

struct Pixel {
    ivec2 index;    // column and row, from the top left
    vec2 position;  // its centre, in pixels
    vec2 uv;        // its centre, from 0 to 1 across the picture
    vec2 size;      // the picture's size
    vec4 previous;  // the colour that the last step was given
};

layout(constant_id = VKFX_CONSTANT_HAS_INPUT) const bool VKFX_HAS_INPUT = true;

layout(binding = VKFX_BINDING_FUSED_INPUT) uniform sampler2D vkfx_input;
layout(binding = VKFX_BINDING_FUSED_IMAGES) uniform sampler2D vkfx_images[VKFX_MAX_FUSED_IMAGES];
layout(binding = VKFX_BINDING_FUSED_OUTPUT) uniform restrict writeonly image2D vkfx_output;

// Each step is a module whose `main` works on these. The linker makes `vkfx_steps` call them.
vec4 vkfx_color;
Pixel vkfx_pixel;

void vkfx_steps() {}

void vkfx_remember() { vkfx_pixel.previous = vkfx_color; }

// Where the picture starts in the input and in the output, which may be regions of larger images.
ivec4 vkfx_origins() { return vkfx_load_ivec4(1); }

// Threads past the border work on the last pixel and store nothing. No step reads out of bounds,
// and no branch keeps a thread's pixels from overlapping.
ivec2 vkfx_clamped(ivec2 index) { return min(index, output_size() - 1); }

// The picture under the pass, as stored. Transparent if the pass does not need it.
vec4 fetch_input(ivec2 index) {
    return VKFX_HAS_INPUT ? fetch(vkfx_input, vkfx_clamped(index) + vkfx_origins().xy) : vec4(0.0);
}

layout(constant_id = VKFX_CONSTANT_DEPTH_IMAGE) const int VKFX_DEPTH_IMAGE = -1;

// The depth that a step is going to fetch, or 0 if none is. A kernel that fetches it along with
// the picture saves that step the wait.
float fetch_depth_early(ivec2 index) {
    if (VKFX_DEPTH_IMAGE < 0) return 0.0;
    return fetch(vkfx_images[VKFX_DEPTH_IMAGE < 0 ? 0 : VKFX_DEPTH_IMAGE], vkfx_clamped(index)).r;
}

// Runs the steps on `color`, which lies over `under`, and stores the result.
void emit(ivec2 index, vec4 color, vec4 under) {
    vec2 size = vec2(output_size());
    vec2 position = vec2(vkfx_clamped(index)) + 0.5;
    vkfx_color = color;
    vkfx_pixel = Pixel(vkfx_clamped(index), position, position / size, size, under);
    vkfx_steps();
    color = storable(vkfx_color);
    // An output that is stored upside down starts at minus its last row.
    ivec2 at = index + vkfx_origins().zw;
    if (is_inside(index, output_size())) imageStore(vkfx_output, ivec2(at.x, abs(at.y)), color);
}

// Blends a kernel's layer with the picture under it, and runs the steps that follow.
void emit(ivec2 index, vec4 layer) { emit(index, layer, finite(fetch_input(index))); }
