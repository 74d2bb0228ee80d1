#version 450
// Draws a finished picture into an image that can be neither stored to nor copied to.

layout(binding = 2) uniform sampler2D source;
layout(push_constant) uniform Target { ivec2 origin; };
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy) - origin, 0); }
