//! Leaves a replay behind when a program fails, and says how to run it.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result};

use crate::tools::replay::recorder::Recorder;
use crate::tools::replay::recording::{CRASH_LIMIT, Recording};

pub(crate) fn report(recording: &mut Recording, resuming: bool) {
    match leave_replay(recording, resuming) {
        Ok(command) => eprintln!("onframe: to see this failure again, run\n    {command}"),
        Err(error) => eprintln!("onframe: no replay of this failure was kept: {error:#}"),
    }
}

fn leave_replay(recording: &mut Recording, resuming: bool) -> Result<String> {
    // Under cargo the executable is in the target folder, which nobody commits or ships.
    let mut replay = env::current_exe()?.with_extension("crash.replay");
    let on_disk = resuming || recording.recorder.as_ref().is_some_and(Recorder::is_open);
    if let Some(target) = recording.target.as_ref().filter(|_| on_disk) {
        replay = std::path::absolute(target)?;
    } else {
        let too_long = || format!("the run's input passed {} MiB", CRASH_LIMIT >> 20);
        recording
            .recorder
            .as_mut()
            .with_context(too_long)?
            .open(&replay)?;
    }
    replay_command(&replay, true)
}

/// The line for a shell that plays `replay`, in this very program or else through cargo.
pub(crate) fn replay_command(replay: &Path, this_program: bool) -> Result<String> {
    let mut command = String::from("cargo run");
    if this_program {
        command = quote(env::current_exe()?.as_os_str());
        command.extend(
            env::args_os()
                .skip(1)
                .map(|word| format!(" {}", quote(&word))),
        );
    }
    let replay = quote(replay.as_os_str());
    Ok(if cfg!(windows) {
        format!("$env:ONFRAME_REPLAY={replay}; & {command}; $env:ONFRAME_REPLAY=''")
    } else {
        format!("ONFRAME_REPLAY={replay} {command}")
    })
}

/// One word for PowerShell on Windows, and for `sh` elsewhere.
fn quote(word: &OsStr) -> String {
    let mut quoted = String::from("'");
    for ch in word.to_string_lossy().chars() {
        match ch {
            // PowerShell takes curly quotes for straight ones.
            '\'' | '\u{2018}'..='\u{201b}' if cfg!(windows) => quoted.extend([ch, ch]),
            '\'' => quoted.push_str(r"'\''"),
            _ => quoted.push(ch),
        }
    }
    quoted + "'"
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_shell_reads_a_quoted_word_back_unchanged() {
        let word = "it's $HOME `x` \"a b\" \\ é;";
        let script = format!("printf %s {}", quote(word.as_ref()));
        let output = std::process::Command::new("sh")
            .args(["-c", &script])
            .output()
            .unwrap();
        assert_eq!(output.stdout, word.as_bytes());
    }
}
