//! What users draw with: shapes, images, text and the camera.
