varying vec2 above;

void main() {
    isf_vertShaderInit();
    above = isf_FragNormCoord + vec2(1.0, 5.0) / RENDERSIZE;
}
