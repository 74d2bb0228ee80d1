// One of `count` points that cover the unit disc evenly, from the middle outwards.
vec2 sunflower_seed(int index, int count) {
    const float golden_angle = 2.39996323;
    float angle = golden_angle * float(index);
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}
