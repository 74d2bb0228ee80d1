// LÖVE 11 without gamma correction, drawing the input to a canvas of its own size.

#define __VERSION__ 330
#define extern uniform
#define number float
#define Image sampler2D
#define ArrayImage sampler2DArray
#define CubeImage samplerCube
#define VolumeImage sampler3D
#define DepthImage sampler2DShadow
#define LOVE_HIGHP_OR_MEDIUMP

#define TransformMatrix ViewSpaceFromLocal
#define ProjectionMatrix ClipSpaceFromView
#define TransformProjectionMatrix ClipSpaceFromLocal
#define NormalMatrix ViewNormalFromLocal

#define gammaCorrectColor
#define gammaCorrectColorFast
#define gammaCorrectColorPrecise
#define unGammaCorrectColor
#define unGammaCorrectColorFast
#define unGammaCorrectColorPrecise

#define gammaToLinear gammaToLinearFast
#define linearToGamma linearToGammaFast

#define VKFX_BY_CHANNEL(name) \
    vec3 name(vec3 c) { return vec3(name(c.r), name(c.g), name(c.b)); } \
    vec4 name(vec4 c) { return vec4(name(c.rgb), c.a); }

float gammaToLinearPrecise(float c) {
    return c > 0.04045 ? pow((c + 0.055) / 1.055, 2.4) : c / 12.92;
}
VKFX_BY_CHANNEL(gammaToLinearPrecise)

float linearToGammaPrecise(float c) {
    return c > 0.0031308 ? pow(c, 1.0 / 2.4) * 1.055 - 0.055 : c * 12.92;
}
VKFX_BY_CHANNEL(linearToGammaPrecise)

// The approximations that LÖVE makes: a cubic one way, and the curve without its toe the other.
float gammaToLinearFast(float c) {
    return dot(vec3(c * c, c, 1.0), vec3(0.305306, 0.682171, 0.012523)) * c;
}
VKFX_BY_CHANNEL(gammaToLinearFast)

float linearToGammaFast(float c) { return c > 0.000834 ? pow(c, 1.0 / 2.4) * 1.055 - 0.055 : 0.0; }
VKFX_BY_CHANNEL(linearToGammaFast)

vec4 love_ScreenSize = vec4(vkfx_size, 1.0, 0.0);
mat4 ViewSpaceFromLocal = mat4(1.0);
mat3 ViewNormalFromLocal = mat3(1.0);
mat4 ClipSpaceFromView = mat4(
    2.0 / vkfx_size.x, 0.0, 0.0, 0.0,
    0.0, 2.0 / vkfx_size.y, 0.0, 0.0,
    0.0, 0.0, -0.1, 0.0,
    -1.0, -1.0, 0.0, 1.0);
mat4 ClipSpaceFromLocal = ClipSpaceFromView;

uniform sampler2D MainTex;
varying vec4 VaryingTexCoord, VaryingColor;

#ifdef VKFX_VERTEX

#define VERTEX VERTEX
#define love_Position gl_Position

vec4 VertexPosition = vec4(vkfx_corner * vkfx_size, 0.0, 1.0);
vec4 VertexTexCoord = vec4(vkfx_corner, 0.0, 1.0);
vec4 VertexColor = vec4(1.0), ConstantColor = vec4(1.0);
int love_VertexID = int(vkfx_corner.x * 2.0 + vkfx_corner.y), love_InstanceID = 0;

vec4 position(mat4 transform, vec4 vertex) { return transform * vertex; }

void vkfx_entry() {
    VaryingTexCoord = VertexTexCoord;
    VaryingColor = VertexColor;
    gl_Position = position(ClipSpaceFromLocal, VertexPosition);
    // OpenGL keeps depths from -w to w, and Vulkan those from 0.
    gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;
}

#else

#define PIXEL PIXEL
#define love_PixelColor vkfx_color
#define love_PixelCoord (gl_FragCoord.xy)

vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return texture(image, uv) * color; }

void vkfx_entry() {
#ifdef VKFX_EFFECT_IS_VOID
    effect();
#else
    vkfx_color = effect(VaryingColor, MainTex, VaryingTexCoord.xy, love_PixelCoord);
#endif
}

#endif
