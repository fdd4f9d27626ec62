//! What live coding needs of Linux and macOS.

use std::fs::File;
use std::io;
pub(super) use std::os::fd::OwnedFd as Handle;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

/// Lets the processes that start from now on have `handle`, under the number that is returned.
pub(super) fn pass_on(handle: &Handle) -> io::Result<usize> {
    // SAFETY: the descriptor is open, and this only clears its close-on-exec flag.
    match unsafe { libc::fcntl(handle.as_raw_fd(), libc::F_SETFD, 0) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(handle.as_raw_fd() as usize),
    }
}

/// Takes a handle that was passed on, and keeps it from this process's own children.
///
/// # Safety
/// `number` is from the parent's [`pass_on`], and is taken once.
pub(super) unsafe fn inherit(number: usize) -> io::Result<File> {
    // SAFETY: by the caller's promise it is open and has no other owner.
    unsafe { File::from_raw_fd(number as i32) }.try_clone()
}

/// A file that lives only in memory, where there is such a thing.
pub(super) fn memory_file() -> Option<File> {
    #[cfg(target_os = "linux")]
    // SAFETY: the name ends in a NUL, and a descriptor that is returned is new.
    unsafe {
        let number = libc::memfd_create(c"onframe picture".as_ptr(), libc::MFD_CLOEXEC);
        (number >= 0).then(|| File::from_raw_fd(number))
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// Makes it possible to end `command` together with all that it starts.
pub(super) fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub(super) fn kill_group(leader: &mut Child) {
    // SAFETY: the leader has not been waited for, so its number is still that of its group.
    unsafe { libc::killpg(leader.id() as i32, libc::SIGKILL) };
}

/// A running executable can be replaced as it is.
pub(super) fn let_replace(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether `variable` was set for this process by the one numbered `setter`, and did not just come
/// down to it through a game that starts other programs.
pub(super) fn claim(_variable: &str, setter: usize) -> bool {
    std::os::unix::process::parent_id() as usize == setter
}
