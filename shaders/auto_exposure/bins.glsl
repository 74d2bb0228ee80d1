// The histogram of luminance: a bin for each thread of a group, evenly spaced in stops.

const int BINS = 128;
const float DARKEST_STOP = -16.0, BINS_IN_STOP = 4.0;
// Each row of the histogram's image is one group's count.
const int HISTOGRAM_ROWS = 64;
