//! The loop and its tools, tested through the public interface.

mod allocation;
mod controls;
mod dev_tools;
mod input;
mod layout;
mod lifecycle;
mod manual;
mod menus;
mod playtest;
mod portable;
mod probe;
mod replay;
mod stored;
mod variables;
mod widgets;
#[cfg(target_os = "linux")]
mod window;

#[path = "../../examples/breakout.rs"]
#[allow(dead_code)]
mod breakout;
