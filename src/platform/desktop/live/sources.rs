//! Notices when a file that the program is built from has been saved.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::cargo::{Target, modified};

/// A look costs a system call a file, so it takes only this many: of the files that were saved
/// last, of the package's own in turn, and of its dependencies' in turn.
const AT_A_LOOK: [usize; 3] = [2, 3, 1];

#[derive(Default)]
pub(super) struct Sources {
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// Places in `files`, in the groups of [`AT_A_LOOK`].
    groups: [Vec<usize>; 3],
    turn: usize,
}

impl Sources {
    /// Reads which files went into the build that `began` then. Cargo lists them only if it worked,
    /// so after one that `failed` their folders are watched too, with all the Rust files in them.
    pub fn list(&mut self, target: &Target, began: SystemTime, failed: bool) {
        let listed = fs::read_to_string(target.executable.with_extension("d"));
        let mut files = HashSet::from_iter(dependencies(&listed.unwrap_or_default()));
        // Generated files change in a build, and a folder of assets reloads by itself.
        files.retain(|file| !file.starts_with(&target.target_folder) && !file.is_dir());
        files.insert(target.manifest.clone());
        let package = target.manifest.parent().unwrap_or(Path::new(""));
        let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
        for folder in folders.map(Path::to_owned).collect::<HashSet<_>>() {
            files.extend(Some(folder.join("Cargo.toml")).filter(|file| file.exists()));
            if failed && folder.starts_with(package) && folder != package {
                add_rust_files(&folder, 2, &mut files);
            }
        }
        let known: HashMap<_, _> = self.files.drain(..).collect();
        self.files.extend(files.into_iter().map(|file| {
            let as_built = || modified(&file).filter(|saved| *saved <= began);
            let seen = known.get(&file).copied().unwrap_or_else(as_built);
            (file, seen)
        }));
        self.group(package);
    }

    fn group(&mut self, package: &Path) {
        self.files.sort_by_key(|(_, seen)| Reverse(*seen));
        self.groups = Default::default();
        for (place, (file, _)) in self.files.iter().enumerate() {
            let older = if file.starts_with(package) { 1 } else { 2 };
            self.groups[if place < AT_A_LOOK[0] { 0 } else { older }].push(place);
        }
    }

    /// A quick look at some of the files.
    pub fn some_changed(&mut self) -> bool {
        self.turn += 1;
        let turns = self
            .groups
            .iter()
            .zip(AT_A_LOOK)
            .filter_map(|(group, count)| {
                let turn = self.turn.checked_rem(group.len().div_ceil(count))?;
                group.chunks(count).nth(turn)
            });
        let mut files = turns.flatten().map(|&place| &self.files[place]);
        files.any(|(file, seen)| modified(file) != *seen) && self.any_changed()
    }

    /// Whether any file has been saved since this was last true.
    pub fn any_changed(&mut self) -> bool {
        let mut changed = false;
        for (file, seen) in &mut self.files {
            changed |= std::mem::replace(seen, modified(file)) != *seen;
        }
        changed
    }
}

fn add_rust_files(folder: &Path, depth: u32, files: &mut HashSet<PathBuf>) {
    files.insert(folder.into());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.extension() == Some("rs".as_ref()) {
            files.insert(path);
        } else if depth > 0 && path.is_dir() {
            add_rust_files(&path, depth - 1, files);
        }
    }
}

/// The files after the colon of a Makefile's rule, in which a space within a name is `\ `.
fn dependencies(rule: &str) -> impl Iterator<Item = PathBuf> {
    let files = rule.split_once(": ").map_or("", |(_, files)| files);
    let files = files.trim_end().replace("\\ ", "\0");
    let files = files.split(' ').filter(|file| !file.is_empty());
    Vec::from_iter(files.map(|file| file.replace('\0', " ").into())).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_with_spaces_and_drive_letters_are_read_whole() {
        let rule = "C:\\my\\ game\\game.exe: C:\\my\\ game\\main.rs /home/é/lib.rs\r\n";
        assert_eq!(
            Vec::from_iter(dependencies(rule)),
            ["C:\\my game\\main.rs", "/home/é/lib.rs"].map(PathBuf::from)
        );
    }

    #[test]
    fn a_few_quick_looks_find_a_change_to_any_file_once() {
        for changed in 0..20 {
            let mut sources = Sources::default();
            let folder = |index| if index < 10 { "ours" } else { "theirs" };
            let name = |index| format!("{}/no such file {index}", folder(index)).into();
            sources
                .files
                .extend((0..20).map(|index| (name(index), None)));
            sources.group("ours".as_ref());
            sources.files[changed].1 = Some(SystemTime::UNIX_EPOCH);
            let looks = if changed < 10 { 3 } else { 10 };
            let noticed = (0..looks).filter(|_| sources.some_changed()).count();
            assert_eq!(noticed, 1, "file {changed}");
        }
    }
}
