/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Reads at coordinates that its vertex shader finds.",
    "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }]
}*/

varying vec2 above;

void main() {
    gl_FragColor = vec4(IMG_NORM_PIXEL(inputImage, above).rg, above.y, 1.0);
}
