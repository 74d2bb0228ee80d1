// The histogram of luminance: a bin for each thread of a group, evenly spaced in stops.

const float DARKEST_STOP = -16.0, BINS_IN_STOP = 4.0;
// Each workgroup writes its own partial histogram, as one row of the image.
const int HISTOGRAM_ROWS = EXPOSURE_HISTOGRAM_ROWS;
