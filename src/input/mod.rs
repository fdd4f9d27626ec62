//! Events, keys, buttons, and what is held.
