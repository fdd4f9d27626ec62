//! Sound as data. Nothing here touches a device.
