//! Saved values.
