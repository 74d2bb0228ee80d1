// Random values from integer arithmetic alone, so that every GPU gives the same ones.

// Chris Wellons's lowbias32: a permutation in which every bit depends on every other.
uint integer_hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// One sequence for each seed. The offset keeps the first seed and index from giving 0.
uint integer_hash(int seed, int index) { return integer_hash(integer_hash(uint(seed) + 0x9e3779b9u) + uint(index)); }

// In [0, 1), from as many bits as a float holds exactly.
float seeded_random(int seed, int index) { return float(integer_hash(seed, index) >> 8) * (1.0 / 16777216.0); }
