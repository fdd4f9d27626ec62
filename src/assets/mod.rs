//! Files into values: images, fonts, animations and maps.
