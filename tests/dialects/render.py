#!/usr/bin/env python3
"""Renders the pictures beside the shaders again, each in its shader's own engine.

It needs Debian's love, godot3 and xvfb, and moderngl, numpy and pillow from PyPI.
Run it as `xvfb-run python3 render.py`.
"""
import json, os, re, shutil, subprocess
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

os.chdir(Path(__file__).parent)
os.environ["glsl_zero_init"] = "true"  # Makes Mesa zero unset variables, as WebGL must.
SIZE, TIME, FRAME = (48, 32), 1.25, 3
gl = moderngl.create_context(standalone=True, backend="egl")

CORNERS = "#version 330\nin vec2 corner; out vec2 %s;\n%s"
QUAD = "{ %s = 0.5 + 0.5 * corner; gl_Position = vec4(corner, 0, 1); }\n"
SHADERTOY = """#version 300 es
precision highp float; out vec4 result; uniform sampler2D iChannel0, iChannel1; uniform int iFrame;
uniform vec3 iResolution, iChannelResolution[2]; uniform vec4 iMouse; uniform float iTime, iTimeDelta;
%s
void main() { vec4 color = vec4(0); mainImage(color, gl_FragCoord.xy); result = vec4(color.rgb, 1); }"""
ISF = """uniform vec2 RENDERSIZE; uniform float TIME;
#define IMG_SIZE(image) vec2(textureSize(image, 0))
#define IMG_NORM_PIXEL texture
#define IMG_PIXEL(image, at) texture(image, (at) / IMG_SIZE(image))
#define IMG_THIS_PIXEL(image) texture(image, isf_FragNormCoord)
"""
ISF_TYPES = {"image": "sampler2D", "color": "vec4", "point2D": "vec2", "long": "int"}
TRANSITION = """#version 330
in vec2 at; uniform sampler2D from, to; uniform float progress, ratio;
vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }
%s
void main() { gl_FragColor = transition(at); }"""


def write_inputs():
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    color = np.dstack([20 + 4 * x, 240 - 7 * y, 128 + 100 * np.sin(0.3 * x + 0.2 * y), 0 * x + 255])
    color[3:12, 5:14, :3] = (250, 30, 10)
    Image.fromarray(color.astype("u1")).save("opaque.png")
    Image.fromarray(np.dstack([color[::-1, :, 2::-1], 255 - 3 * x])[4:28, 8:40].astype("u1")).save("second.png")
    steps = np.dstack([color[..., :2].astype("u1") & 0xC0, 96 * (x & y & 2)])
    Image.fromarray(steps.astype("u1")).convert("RGBA").save("steps.png")
    color[..., 3] = np.clip(12 * (x - 6) - 3 * y, 0, 255)
    Image.fromarray(color.astype("u1")).save("clear.png")


def opengl(shader, picture, output, values):
    dialect, code, varying = shader.parent.name, shader.read_text(), "at"
    vertex = None
    if dialect == "shadertoy":
        code = SHADERTOY % code.replace("out vec4", "inout vec4")  # Mesa does not zero those.
        values |= {"iChannel0": picture, "iResolution": (*SIZE, 1), "iTime": TIME, "iFrame": FRAME}
        values |= {"iTimeDelta": 1 / 30, "iChannelResolution": [(*SIZE, 1), (32, 24, 1)]}
    elif dialect == "isf":
        inputs, varying = json.loads(code[2 : code.index("*/")])["INPUTS"], "isf_FragNormCoord"
        head = ISF + "".join(f"uniform {ISF_TYPES.get(i['TYPE'], i['TYPE'])} {i['NAME']};\n" for i in inputs)
        code = f"#version 330\nin vec2 {varying};\n{head}{code.replace('varying', 'in')}"
        if (own := shader.with_suffix(".vs")).exists():
            vertex = f"{head}void isf_vertShaderInit() {QUAD % varying}{own.read_text().replace('varying', 'out')}"
        values = {i["NAME"]: i.get("DEFAULT", picture) for i in inputs} | values | {"RENDERSIZE": SIZE, "TIME": TIME}
    elif dialect == "transition":
        code = TRANSITION % re.sub(r"; // (=.*)", r"\1;", code)
        values |= {"from": picture, "ratio": SIZE[0] / SIZE[1]}
    else:
        varying = re.search(r"(?:varying|in) vec2 (\w+);", code)[1]
        values |= {"u_tex0": picture, "u_resolution": SIZE, "u_time": TIME}
    vertex = CORNERS % (varying, vertex or "void main() " + QUAD % varying)
    program = gl.program(vertex.replace("330", "300 es") if dialect == "shadertoy" else vertex, code)
    for unit, (name, value) in enumerate(values.items()):
        if str(value).endswith(".png"):
            image = Image.open(value).convert("RGBA").transpose(Image.FLIP_TOP_BOTTOM)
            texture, value = gl.texture(image.size, 4, image.tobytes()), unit
            texture.repeat_x = texture.repeat_y = dialect in ("shadertoy", "glsl")
            if dialect == "shadertoy":
                texture.build_mipmaps()
            texture.use(unit)
        if name in program:
            program[name].value = eval(value) if isinstance(value, str) else value
    target = gl.simple_framebuffer(SIZE)
    target.use()
    target.clear()
    corners = gl.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], "f4"))
    gl.vertex_array(program, corners, "corner").render(moderngl.TRIANGLE_STRIP)
    Image.frombytes("RGBA", SIZE, target.read(components=4)).transpose(Image.FLIP_TOP_BOTTOM).save(output)


write_inputs()
for line in Path("cases.txt").read_text().splitlines()[1:]:
    shader, picture, *params = line.split()
    output = Path(shader).with_suffix(".png")
    words = [shader, picture, str(output), *params]
    if shader.startswith("love"):
        subprocess.run(["love", ".", *words], check=True)
    elif shader.startswith("godot3"):
        command = "godot3 --audio-driver Dummy --resolution %dx%d -s render.gd" % SIZE
        subprocess.run(command.split(), env=os.environ | {"CASE": " ".join(words)}, check=True, timeout=30)
        shutil.rmtree("logs", ignore_errors=True)
    else:
        opengl(Path(shader), picture, output, dict(param.split("=") for param in params))
