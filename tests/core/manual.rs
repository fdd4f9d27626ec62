//! The manual agrees with the code that it shows.

use std::fs;

use onframe::Result;

const README: &str = include_str!("../../README.md");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_page_is_compiled_and_listed_in_the_readme() -> Result<()> {
    for page in fs::read_dir(format!("{ROOT}/docs"))? {
        let link = format!("docs/{}", page?.file_name().display());
        if link.ends_with(".md") {
            let compiled = include_str!("../../src/manual.rs").contains(&link);
            assert!(compiled, "{link} is not in src/manual.rs");
            assert!(README.contains(&link), "{link} is not in the README");
        }
    }
    Ok(())
}

#[test]
fn the_first_program_in_the_readme_is_hello() {
    let first = README.split("```rust,no_run").nth(1).unwrap();
    let hello = include_str!("../../examples/hello.rs");
    assert!(first.trim_start().starts_with(hello) && hello.lines().count() <= 10);
}

#[test]
fn the_code_in_the_page_on_the_loop_is_the_engines_own() {
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let source = bare(include_str!("../../src/runtime/engine.rs"))
        + &bare(include_str!("../../src/runtime/clock.rs"));
    let page = include_str!("../../docs/loop.md");
    let blocks: Vec<_> = page.split("```rust,ignore").skip(1).collect();
    assert_eq!(blocks.len(), 2, "the frame, and the accumulator");
    for block in blocks {
        for line in block.split("```").next().unwrap().lines() {
            let code = line.split("//").next().unwrap();
            assert!(source.contains(&bare(code)), "not in the source: {line}");
        }
    }
}
