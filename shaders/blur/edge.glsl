// Whether a row or column holds anything, in a picture with `count` of them.
bool edge_covers(int index, int count, int edge) {
    return edge != BLUR_EDGE_TRANSPARENT || uint(index) < uint(count);
}

// The row or column whose pixels stand at `index`.
int edge_source(int index, int count, int edge) {
    [[dont_flatten]] if (edge == BLUR_EDGE_MIRROR && uint(index) >= uint(count)) {
        int folded = max(index, -1 - index) % (2 * count);
        return min(folded, 2 * count - 1 - folded);
    }
    return clamp(index, 0, count - 1);
}
