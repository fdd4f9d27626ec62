//! What live coding needs of Windows. See `unix.rs` for what each function is for.

use std::fs::{self, File};
use std::io;
pub(super) use std::os::windows::io::OwnedHandle as Handle;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use winapi::um::handleapi::SetHandleInformation;
use winapi::um::winbase::{CREATE_NO_WINDOW, HANDLE_FLAG_INHERIT};

pub(super) fn pass_on(handle: &Handle) -> io::Result<usize> {
    let raw = handle.as_raw_handle();
    // SAFETY: the handle is open, and this only sets a flag of it.
    match unsafe { SetHandleInformation(raw.cast(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(raw as usize),
    }
}

/// # Safety
/// `number` is from the parent's [`pass_on`], and is taken once.
pub(super) unsafe fn inherit(number: usize) -> io::Result<File> {
    // SAFETY: by the caller's promise it is open and has no other owner.
    unsafe { File::from_raw_handle(number as _) }.try_clone()
}

pub(super) fn memory_file() -> Option<File> {
    None
}

/// Cargo puts all that it starts in a job that ends with it. It only needs to open no console.
pub(super) fn own_group(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub(super) fn kill_group(leader: &mut Child) {
    let _ = leader.kill();
}

/// A running executable cannot be replaced, but it can be renamed, and a copy put in its place.
pub(super) fn let_replace(executable: &Path) -> io::Result<()> {
    let names = (0..16).map(|number| executable.with_extension(format!("{number}.old")));
    // Those that are still running stay.
    let gone = |name: &_| fs::remove_file(name).is_ok() || !Path::exists(name);
    let free: Vec<_> = names.filter(|name| gone(name)).collect();
    let aside = free.first().ok_or(io::ErrorKind::ResourceBusy)?;
    if executable.exists() {
        fs::rename(executable, aside)?;
        fs::copy(aside, executable)?;
    }
    Ok(())
}

pub(super) fn claim(variable: &str, _setter: usize) -> bool {
    // SAFETY: on Windows the environment may be changed while other threads run.
    unsafe { std::env::remove_var(variable) };
    true
}
