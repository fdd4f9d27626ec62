//! The rules that docs/architecture.md states about the source tree.

use std::fs;
use std::path::{Path, PathBuf};

use onframe::Result;

const ORDER: [&str; 13] = [
    "math", "input", "raster", "canvas", "audio", "storage", "ui", "assets", "runtime", "tools",
    "platform", "testing", "app",
];

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))? {
        let path = entry?.path();
        files.extend(if path.is_dir() {
            files_under(&path)?
        } else {
            vec![path]
        });
    }
    Ok(files)
}

#[test]
fn folders_import_one_way_and_only_platform_names_minifb() -> Result<()> {
    for (rank, folder) in ORDER.into_iter().enumerate() {
        for file in files_under(&Path::new("src").join(folder))? {
            let source = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
            for line in source.lines().filter(|line| !line.trim().starts_with("//")) {
                let upward = ORDER[rank + 1..]
                    .iter()
                    .any(|later| line.contains(&format!("crate::{later}::")));
                let forbidden = folder != "platform"
                    && (line.contains("minifb") || line.contains("unsafe_code"));
                assert!(!upward && !forbidden, "{}: {line}", file.display());
            }
        }
    }
    Ok(())
}

#[test]
fn every_page_of_the_manual_is_compiled_and_listed_in_the_readme() -> Result<()> {
    for page in files_under("docs".as_ref())? {
        if page.extension() == Some("md".as_ref())
            && page.parent().is_some_and(|folder| folder.ends_with("docs"))
        {
            let link = format!("docs/{}", page.file_name().unwrap().display());
            assert!(
                include_str!("../../src/manual.rs").contains(&link),
                "{link} is not in src/manual.rs"
            );
            assert!(
                include_str!("../../README.md").contains(&link),
                "{link} is not in the README"
            );
        }
    }
    Ok(())
}

#[test]
fn the_first_program_in_the_readme_is_hello() {
    let first = include_str!("../../README.md")
        .split("```rust,no_run")
        .nth(1)
        .unwrap();
    let hello = include_str!("../../examples/hello.rs");
    assert!(first.trim_start().starts_with(hello) && hello.lines().count() <= 10);
}
