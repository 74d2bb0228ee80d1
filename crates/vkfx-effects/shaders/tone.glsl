// Luminance, with transparency darker than black so that any shape on a clear canvas has an edge.
float tone(vec4 color) { return dot(color, vec4(0.2126, 0.7152, 0.0722, 0.25)) - 0.25; }
