// The input's depth as Godot stores it. GODOT and FAR_DEPTH are defined before this.

uniform sampler2D depth;

void vkfx_entry() {
    float given = textureLod(depth, GODOT == 3 ? vec2(vkfx_uv.x, 1.0 - vkfx_uv.y) : vkfx_uv, 0.0).r;
    vkfx_color = vec4(vkfx_far_depth == FAR_DEPTH ? given : 1.0 - given);
}
