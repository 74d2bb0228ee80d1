// What a kernel shares with the steps (per-pixel effects) that are linked into it, and the steps that run on
// the texels that it loads.

struct Pixel {
    ivec2 index;    // column and row, from the top left
    vec2 position;  // its centre, in pixels
    vec2 uv;        // its centre, from 0 to 1 across the picture
    vec2 size;      // the picture's size
    vec4 previous;  // the colour that the previous step was given
};

// Each step is compiled as a separate module, whose `main` reads and writes these two globals. The linker
// fills the two empty functions with calls to those.
vec4 vkfx_color;
Pixel vkfx_pixel;

void vkfx_steps() {}

void vkfx_load_steps() {}

void vkfx_begin_pixel(ivec2 index, ivec2 size, vec4 color, vec4 under) {
    vec2 position = vec2(index) + 0.5;
    vkfx_color = color;
    vkfx_pixel = Pixel(index, position, position / vec2(size), vec2(size), under);
}

// Whether `loaded` runs any steps.
layout(constant_id = VKFX_CONSTANT_LOADS_IMAGE) const bool LOADS_HAVE_STEPS = false;
layout(constant_id = VKFX_CONSTANT_LOAD_LIMIT) const float VKFX_LOAD_LIMIT = 0.0;

// The clamp stands in for the store that the steps no longer end in.
vec4 vkfx_loaded(vec4 texel, ivec2 index, ivec2 size) {
    vkfx_begin_pixel(index, size, texel, texel);
    vkfx_load_steps();
    return VKFX_LOAD_LIMIT > 0.0 ? clamp(vkfx_color, -VKFX_LOAD_LIMIT, VKFX_LOAD_LIMIT) : vkfx_color;
}

// Turns a finite texel, fetched at `index` from the image that the header names under `loads`, into the
// colour of that pixel. The two differ if the planner has bound an earlier image, and left the steps
// between the two to the kernel.
vec4 loaded(vec4 texel, ivec2 index, ivec2 size) {
    return LOADS_HAVE_STEPS ? vkfx_loaded(texel, index, size) : texel;
}

// Whether `loaded` may turn NaN or infinity into a finite colour. If not, a kernel can pass it any texel, and
// test its own sums afterwards.
bool loads_hide_faults() { return LOADS_HAVE_STEPS && VKFX_LOAD_LIMIT > 0.0; }
