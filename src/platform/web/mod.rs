//! A web page in place of a window. minifb's own web back end cannot scale, and loses input.

mod driver;
mod field;
mod host;
mod keys;
#[cfg(feature = "save")]
mod local_storage;
mod notice;
mod page;
mod picture;
mod pointer;
mod stage;

pub(crate) use driver::run;
pub(crate) use host::{host, options, program_name};
pub(crate) use notice::show_error;

#[cfg(panic = "unwind")]
compile_error!("on the web onframe needs `panic = \"abort\"`, which is that target's default");
