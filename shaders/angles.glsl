// asin for 0..1, within 2e-8 (Abramowitz and Stegun, 4.4.46). A driver's own may be off by a texel's worth.
float arc_sine(float x) {
    float series = -0.0170881256 + x * (0.0066700901 - x * 0.0012624911);
    series = 0.0889789874 + x * (-0.0501743046 + x * (0.0308918810 + x * series));
    return 1.5707963268 - sqrt(1.0 - x) * (1.5707963050 + x * (-0.2145988016 + x * series));
}
