//! The rules that docs/architecture.md states about the source tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

#[rustfmt::skip]
const ORDER: [&str; 15] = [
    "hint", "math", "input", "storage", "raster", "canvas", "audio", "ui", "kit", "assets",
    "runtime", "tools", "testing", "platform", "app",
];

/// The code of each file, by its module's path. The crate root is `crate`.
struct Tree(BTreeMap<String, String>);

impl Tree {
    fn of_this_crate() -> Self {
        let mut tree = Self(BTreeMap::new());
        tree.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate");
        tree
    }

    fn of(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(name, code)| (name.into(), code.into()));
        Self(files.collect())
    }

    /// Leaves out comments and tests, which may name anything.
    fn read(&mut self, folder: &Path, parent: &str) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let module = match path.file_stem().unwrap().to_str().unwrap() {
                "tests" | "build" => continue,
                "mod" | "lib" => parent.to_owned(),
                name => format!("{parent}::{name}"),
            };
            if path.is_dir() {
                self.read(&path, &module);
            } else if path.extension() == Some("rs".as_ref()) {
                let text = fs::read_to_string(&path).unwrap();
                let lines = text.lines().take_while(|&line| line != "mod tests {");
                let code = lines.filter(|line| !line.trim().starts_with("//"));
                self.0.insert(module, code.collect::<Vec<_>>().join("\n"));
            }
        }
    }

    /// The files that define what `module` names. To pass a name on is not to import it.
    fn imports(&self, module: &str) -> BTreeSet<String> {
        let statements = self.0[module].split(';');
        let paths = statements.filter(|s| !is_export(s)).flat_map(paths_in);
        let homes = paths.flat_map(|path| self.homes(module, &path));
        homes.filter(|home| home != module).collect()
    }

    /// The files that define `path` as `module` sees it: none for another crate's, and several
    /// where a `cfg` chooses.
    fn homes(&self, module: &str, path: &str) -> Vec<String> {
        let (first, rest) = path.split_once("::").unwrap_or((path, "self"));
        let next = match first {
            "self" if rest == "self" => return vec![module.into()],
            "self" => module.into(),
            "crate" => "crate".into(),
            "super" => module.rsplit_once("::").map_or("", |it| it.0).into(),
            child => format!("{module}::{child}"),
        };
        if !self.0.contains_key(&next) {
            return Vec::new();
        }
        let name = rest.split("::").next().unwrap();
        if ["self", "super"].contains(&name) || self.0.contains_key(&format!("{next}::{name}")) {
            return self.homes(&next, rest);
        }
        let exports = self.0[&next].split(';').filter(|s| is_export(s));
        let sources = exports
            .flat_map(paths_in)
            .filter(|source| source.ends_with(&format!("::{name}")));
        let passed_on: Vec<_> = sources.collect();
        if passed_on.is_empty() {
            return vec![next];
        }
        let homes = passed_on.iter().flat_map(|it| self.homes(&next, it));
        homes.collect()
    }

    fn upward_imports(&self) -> Vec<String> {
        let rank = |module: &str| {
            let folder = module.split("::").nth(1)?;
            ORDER.iter().position(|&name| name == folder)
        };
        let mut found = Vec::new();
        for module in self.0.keys().filter(|module| rank(module).is_some()) {
            let imports = self.imports(module).into_iter();
            let upward = imports.filter(|import| rank(import) > rank(module));
            found.extend(upward.map(|import| format!("{module} imports {import}")));
        }
        found
    }

    /// Every file that leads back to itself, by however many steps.
    ///
    /// A folder's `mod.rs` and the files in it are one module cut into parts, so what they take
    /// from it is no import.
    fn circles(&self) -> Vec<String> {
        let imports = |module: &str| {
            let mut imports = self.imports(module);
            imports.retain(|import| !module.starts_with(&format!("{import}::")));
            imports
        };
        let graph: BTreeMap<_, _> = self.0.keys().map(|it| (it, imports(it))).collect();
        let on_a_circle = |start: &&String| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![*start]);
            while let Some(module) = open.pop() {
                open.extend(graph[module].iter().filter(|&import| seen.insert(import)));
            }
            seen.contains(start)
        };
        self.0.keys().filter(on_a_circle).cloned().collect()
    }
}

fn is_export(statement: &str) -> bool {
    let exports = |line: &str| line.starts_with("pub") && line.contains(" use ");
    statement.lines().any(exports)
}

/// Every `a::b` in `code`, with `a::{b, c}` as two.
fn paths_in(code: &str) -> Vec<String> {
    let (mut paths, mut open) = (Vec::new(), Vec::<String>::new());
    let in_path = |ch: char| ch.is_alphanumeric() || "_:".contains(ch);
    for piece in code.split_inclusive(|ch| !in_path(ch)) {
        let word = piece.trim_end_matches(|ch| !in_path(ch));
        let path = open.last().cloned().unwrap_or_default() + word;
        if piece.ends_with("::{") {
            open.push(path);
        } else if path.contains("::") && !word.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            open.pop();
        }
    }
    paths
}

#[test]
fn every_folder_has_its_place_and_imports_only_from_those_above_it() {
    let tree = Tree::of_this_crate();
    let folders = tree.0.keys().filter_map(|name| name.split("::").nth(1));
    let folders: BTreeSet<_> = folders.filter(|&name| name != "manual").collect();
    assert_eq!(folders, ORDER.into());
    assert_eq!(tree.upward_imports(), [""; 0]);
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(Tree::of_this_crate().circles(), [""; 0]);
}

#[test]
fn only_platform_names_minifb_or_allows_unsafe_code() {
    for (module, code) in Tree::of_this_crate().0 {
        let forbidden = code.contains("minifb") || code.contains("unsafe_code");
        assert!(
            !forbidden || module.starts_with("crate::platform"),
            "{module}"
        );
    }
}

#[test]
fn an_import_is_seen_through_the_crate_root_and_through_a_folder() {
    let tree = Tree::of(&[
        ("crate", "pub use app::App;"),
        ("crate::app", "pub use run::App;"),
        ("crate::app::run", "use crate::math::{self, one::One};"),
        ("crate::math", "pub(crate) use two::Two;"),
        ("crate::math::one", "use super::Two;"),
        ("crate::math::two", "fn f() { crate::App::run(); }"),
        ("crate::math::apart", "use super::Two;"),
    ]);
    let upward = "crate::math::two imports crate::app::run";
    assert_eq!(tree.upward_imports(), [upward]);
    let circle = ["crate::app::run", "crate::math::one", "crate::math::two"];
    assert_eq!(tree.circles(), circle);
}
