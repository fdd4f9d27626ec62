//! Pixels: colour, the command list, bands and SIMD kernels.
