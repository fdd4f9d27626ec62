//! Builds the running program again, just as cargo built it before.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result};

use super::os;

/// What `cargo run` was asked for. It tells a program only its package, so the rest is read from
/// where the executable lies, and from the fingerprint that cargo keeps of it.
pub(super) struct Target {
    pub executable: PathBuf,
    pub manifest: PathBuf,
    /// When cargo began to compile it.
    pub began: SystemTime,
    arguments: Vec<String>,
    pub target_folder: PathBuf,
}

impl Target {
    /// `None` unless cargo has built this very program and started it, and not as a test.
    pub fn of_this_program() -> Option<Self> {
        let manifest = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
        let package = env::var("CARGO_PKG_NAME").ok()?;
        Self::of(env::current_exe().ok()?, manifest, &package)
    }

    fn of(executable: PathBuf, manifest: PathBuf, package: &str) -> Option<Self> {
        let (name, beside) = (executable.file_stem()?.to_str()?, executable.parent()?);
        if beside.ends_with("deps") || !executable.with_extension("d").is_file() {
            return None;
        }
        let (kind, built) = if beside.ends_with("examples") {
            ("example", beside.parent()?)
        } else {
            ("bin", beside)
        };
        let profile = match built.file_name()?.to_str()? {
            "debug" => "dev",
            other => other,
        };
        let mut arguments = vec![format!("--{kind}={name}"), format!("--profile={profile}")];
        let mut target_folder = built.parent()?;
        if target_folder.ends_with(env!("ONFRAME_TARGET")) {
            arguments.push(concat!("--target=", env!("ONFRAME_TARGET")).into());
            target_folder = target_folder.parent()?;
        }
        let fingerprint = fingerprint(&executable, built, package, kind);
        let invoked = fingerprint
            .as_ref()
            .map(|json| json.with_file_name("invoked.timestamp"));
        let began = invoked
            .and_then(|file| modified(&file))
            .or(modified(&executable))?;
        match fingerprint.and_then(|json| fs::read_to_string(json).ok()) {
            Some(json) => arguments.extend(feature_arguments(&json, package)),
            None => eprintln!("onframe: cannot tell this build's features; edits get the defaults"),
        }
        Some(Self {
            target_folder: target_folder.into(),
            began,
            executable,
            manifest,
            arguments,
        })
    }

    pub fn build(&self) -> Result<Build> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet"]).args(&self.arguments);
        cargo.arg("--manifest-path").arg(&self.manifest);
        cargo.arg("--target-dir").arg(&self.target_folder);
        cargo.args(io::stderr().is_terminal().then_some("--color=always"));
        // `cargo run` set these, and a build script that watches one would run again.
        for (name, _) in env::vars_os() {
            let is_set_by_run = |start| name.as_encoded_bytes().starts_with(start);
            if [&b"CARGO_PKG_"[..], b"CARGO_MANIFEST_", b"OUT_DIR"]
                .into_iter()
                .any(is_set_by_run)
            {
                cargo.env_remove(name);
            }
        }
        os::let_replace(&self.executable).context("cannot move the running program aside")?;
        os::own_group(&mut cargo);
        cargo.stdin(Stdio::null()).stderr(Stdio::piped());
        let mut process = cargo.spawn().context("cannot run cargo")?;
        let said = BufReader::new(process.stderr.take().expect("it is piped"));
        let lines = said.split(b'\n').map_while(Result::ok).map(|line| {
            let line = String::from_utf8_lossy(&line);
            eprintln!("{line}");
            without_colours(&line)
        });
        Ok(Build {
            process,
            first_error: Some(thread::spawn(move || first_error(lines))),
        })
    }
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Cargo keeps a fingerprint and an artifact for each set of features, under one hash. The right
/// one is that whose artifact is the executable; or the newest, where artifacts have no hash.
fn fingerprint(executable: &Path, built: &Path, package: &str, kind: &str) -> Option<PathBuf> {
    let name = executable.file_stem()?.to_str()?;
    let artifacts = built.join(if kind == "bin" { "deps" } else { "examples" });
    let folders = fs::read_dir(built.join(".fingerprint")).ok()?;
    let found = folders.filter_map(|folder| {
        let folder = folder.ok()?.path();
        let hash = folder.file_name()?.to_str()?.strip_prefix(package)?;
        let artifact = artifacts.join(name.replace('-', "_") + hash + env::consts::EXE_SUFFIX);
        let json = folder.join(format!("{kind}-{name}.json"));
        // `cargo check` leaves fingerprints too, whose artifact is this.
        let checked = artifacts.join(format!("lib{}{hash}.rmeta", name.replace('-', "_")));
        let is_ours = modified(&artifact) == modified(executable);
        Some((is_ours, !checked.exists(), modified(&json)?, json))
    });
    Some(found.max()?.3)
}

fn feature_arguments(fingerprint: &str, package: &str) -> Vec<String> {
    let list = |key: &str| {
        let (_, rest) = fingerprint.split_once(&format!("\"{key}\":\"["))?;
        let names = rest.split_once(']')?.0.split(',');
        let names = names.map(|name| name.trim_matches([' ', '\\', '"']).to_owned());
        Some(names.filter(|name| !name.is_empty()).collect::<Vec<_>>())
    };
    let mut features = list("features").unwrap_or_default();
    let has_default = |features: &[String]| features.iter().any(|name| name == "default");
    let no_default =
        !has_default(&features) && has_default(&list("declared_features").unwrap_or_default());
    // The command line may have had `--features onframe/gif`.
    if package != "onframe" && fingerprint.contains(",\"onframe\",") {
        let ours = env!("ONFRAME_FEATURES").split_terminator(',');
        features.extend(ours.map(|name| format!("onframe/{name}")));
    }
    let features = features.iter().map(|name| format!("--features={name}"));
    (features.chain(no_default.then(|| "--no-default-features".into()))).collect()
}

/// A running `cargo build`. It ends with the value.
pub(super) struct Build {
    process: Child,
    first_error: Option<JoinHandle<String>>,
}

impl Build {
    /// Once it has ended: whether it worked, or else the compiler's first error.
    pub fn outcome(&mut self) -> Option<Result<(), String>> {
        let status = self.process.try_wait().transpose()?;
        if status.is_ok_and(|status| status.success()) {
            return Some(Ok(()));
        }
        let error = self.first_error.take_if(|reader| reader.is_finished())?;
        let error = error.join().ok().filter(|error| !error.is_empty());
        Some(Err(error.unwrap_or("the build failed".into())))
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            os::kill_group(&mut self.process);
            let _ = self.process.wait();
        }
    }
}

/// The first paragraph that starts with "error". It reads all of `lines`.
fn first_error(mut lines: impl Iterator<Item = String>) -> String {
    let is_error = |line: &String| line.starts_with("error");
    let mut error = Vec::from_iter(lines.find(is_error));
    // Notes that stand apart are mostly about other people's files.
    let ends = |line: &str| {
        ["error", "help:", "note:"]
            .iter()
            .any(|end| line.starts_with(end))
    };
    let more = (lines.by_ref()).take_while(|line| !line.trim().is_empty() && !ends(line));
    error.extend(more);
    lines.for_each(drop);
    error.join("\n")
}

fn without_colours(line: &str) -> String {
    let mut parts = line.trim_end().split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('m').map_or("", |(_, text)| text));
    [first].into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_is_found_among_warnings_and_colours() {
        let said = "warning: unused\n --> src/main.rs:1:1\n\n\
            \x1b[1m\x1b[91merror[E0308]\x1b[0m: mismatched types\r\n --> src/main.rs:7:9\n\n\
            error: could not compile `game`";
        assert_eq!(
            first_error(said.split('\n').map(without_colours)),
            "error[E0308]: mismatched types\n --> src/main.rs:7:9"
        );
    }

    #[test]
    fn the_arguments_are_those_of_the_build_whose_artifact_is_running() -> Result<()> {
        let root = env::temp_dir().join(format!("onframe-target-{}", std::process::id()));
        let built = root.join(env!("ONFRAME_TARGET")).join("release");
        let suffix = env::consts::EXE_SUFFIX;
        fs::create_dir_all(built.join("examples"))?;
        for (hash, features) in [("1a", r#"\"hard\""#), ("2b", r#"\"default\""#)] {
            let folder = built.join(format!(".fingerprint/my-game-{hash}"));
            fs::create_dir_all(&folder)?;
            let json = format!(
                r#"{{"features":"[{features}]","declared_features":"[\"default\", \"hard\"]"}}"#
            );
            fs::write(folder.join("example-big-map.json"), json)?;
            fs::File::create(folder.join("invoked.timestamp"))?
                .set_modified(SystemTime::UNIX_EPOCH)?;
        }
        let artifact = built.join(format!("examples/big_map-1a{suffix}"));
        let executable = built.join(format!("examples/big-map{suffix}"));
        fs::write(&artifact, "")?;
        fs::hard_link(artifact, &executable)?;
        let target = || Target::of(executable.clone(), "Cargo.toml".into(), "my-game");
        assert!(
            target().is_none(),
            "a shipped program has no list of sources"
        );

        fs::write(executable.with_extension("d"), "")?;
        let target = target().unwrap();
        let expected = concat!(
            "--example=big-map --profile=release --target=",
            env!("ONFRAME_TARGET"),
            " --features=hard --no-default-features"
        );
        assert_eq!(target.arguments.join(" "), expected);
        assert_eq!(
            (&target.target_folder, target.began),
            (&root, SystemTime::UNIX_EPOCH)
        );
        Ok(fs::remove_dir_all(root)?)
    }
}
