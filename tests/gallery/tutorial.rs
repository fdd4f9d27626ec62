//! Follows docs/tutorial.md to the letter.

use std::fs;
use std::path::Path;
use std::process::Command;

use onframe::prelude::*;

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// The blocks of the page in one language, without their fences.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| Some(block.strip_prefix(language)?.split_once('\n')?.1))
}

/// The reader's `main.rs` after each step.
fn steps() -> Vec<String> {
    let mut file = String::new();
    let follow = |block: &str| {
        match block.strip_prefix("// ") {
            Some(edits) => edits.split("\n// ").for_each(|edit| apply(edit, &mut file)),
            None => file = block.to_owned(),
        }
        file.clone()
    };
    blocks("rust").map(follow).collect()
}

fn apply(edit: &str, file: &mut String) {
    let (place, code) = edit.split_once(":\n").unwrap();
    let end_of = |start: usize| start + file[start..].find("\n}\n").unwrap() + 1;
    match place {
        "At the end of `struct Garden`" => {
            file.insert_str(end_of(file.find("struct Garden").unwrap()), code);
        }
        "Before `.build()`" => file.insert_str(file.find("        .build()").unwrap(), code),
        "In place of the function with this name" => {
            let start = file
                .find(code.split_inclusive('(').next().unwrap())
                .unwrap();
            file.replace_range(start..end_of(start) + 2, code);
        }
        "At the end of the file" => *file += &format!("\n{code}"),
        _ => panic!("the tutorial names an unknown place: {place}"),
    }
}

#[test]
fn the_steps_add_up_to_the_bee_example() {
    assert_eq!(
        steps().last().unwrap(),
        include_str!("../../examples/bee.rs")
    );
}

#[test]
#[ignore = "builds onframe again, in a crate of its own"]
fn each_step_runs_with_no_warning_and_draws_its_picture() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bee");
    fs::create_dir_all(folder.join("src"))?;
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let package =
        "[package]\nname = 'bee'\nedition = '2024'\n[workspace]\n[lints.rust]\nwarnings = 'deny'\n";
    let ending = blocks("toml").next().unwrap();
    let ending = ending.replace("\"../onframe\"", &format!("{root:?}"));
    fs::write(folder.join("Cargo.toml"), format!("{package}{ending}"))?;

    let cargo = |verb| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([verb, "--quiet"]).current_dir(&folder);
        cargo.envs([
            ("ONFRAME_HEADLESS", "140"),
            ("ONFRAME_SCREENSHOT", "last.png"),
        ]);
        cargo.status().map(|status| status.success())
    };
    for (number, source) in (1..).zip(steps()) {
        fs::write(folder.join("src/main.rs"), source)?;
        assert!(cargo("run")?, "step {number}");
        let name = format!("tutorial-{number}");
        if PAGE.contains(&name) {
            crate::show(&folder.join("last.png"))?.assert_snapshot(&name);
        }
    }
    assert!(cargo("test")?);
    Ok(())
}
