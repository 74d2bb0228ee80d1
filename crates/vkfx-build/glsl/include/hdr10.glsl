// The constants of the PQ curve (SMPTE ST 2084), and the primaries' matrices (ITU-R BT.2087, BT.2407).

const float PQ_M1 = 2610.0 / 16384.0;
const float PQ_M2 = 2523.0 / 32.0;
const float PQ_C1 = 107.0 / 128.0;
const float PQ_C2 = 2413.0 / 128.0;
const float PQ_C3 = 2392.0 / 128.0;

// The matrices are written row by row and GLSL is column-major, so multiply as `color * matrix`.
const mat3 TO_REC_2020 = mat3(
    0.627404, 0.329283, 0.043313,
    0.069097, 0.919540, 0.011362,
    0.016391, 0.088013, 0.895595);
const mat3 FROM_REC_2020 = mat3(
    1.660491, -0.587641, -0.072850,
    -0.124550, 1.132900, -0.008349,
    -0.018151, -0.100579, 1.118730);
