use std::process::Command;

use onframe::__include_dir as include_dir;

use super::*;

/// What `assets!` gives in this build, and what it gives in a release build.
pub fn both_ways() -> [Assets; 2] {
    static FOLDER: include_dir::Dir = include_dir::include_dir!("examples");
    [assets!("examples"), Assets::__embedded(&FOLDER, "examples")]
}

#[test]
fn a_folder_behaves_the_same_on_disk_and_embedded() {
    let hero = art(&Image::load("examples/assets/hero.png").unwrap());
    for assets in both_ways() {
        for path in [
            "assets/hero.png",
            "Assets\\HERO.PNG",
            "./assets/../assets/hero.png",
        ] {
            assert_eq!(art(&assets.load(path).unwrap()), hero, "{path}");
        }
        assert_fails(assets.load::<Image>("assets/ship.png"), &["ship.png"]);
        assert_fails(assets.load::<String>("../Cargo.toml"), &["outside"]);
        assert_fails(assets.load::<String>("assets/hero.png"), &["UTF-8"]);
        let text: String = assets.load("assets/tiles.tsx").unwrap();
        assert!(text.starts_with("<?xml"));
        #[cfg(feature = "tiled")]
        assert!(
            assets
                .load::<Tilemap>("assets/level.tmx")
                .unwrap()
                .is_solid((8, 170))
        );
    }
}

#[test]
fn letter_case_is_ignored_in_every_part_of_a_path() {
    let folder = Folder::new();
    folder.write("Mes Décors/Été.PNG", png(&["r"]));
    let image = Image::load(folder.0.join("mes DÉCORS/été.png")).unwrap();
    assert_eq!(art(&image), ["r"]);
}

#[test]
fn a_missing_file_says_where_it_was_looked_for() {
    let exe = std::env::current_exe().unwrap();
    let beside = exe.parent().unwrap().to_str().unwrap();
    let places = ["\"ship.png\"", beside, env!("CARGO_MANIFEST_DIR")];
    assert_fails(Image::load("ship.png"), &places);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = Folder::new();
    let path = folder.write("huge.png", "");
    fs::File::create(&path).unwrap().set_len(257 << 20).unwrap();
    assert_fails(Image::load(path), &["huge.png", "256 MB"]);
}

#[test]
fn files_are_found_from_any_working_directory_under_cargo_and_beside_the_executable() {
    let folder = Folder::new();
    let elsewhere = folder.write("elsewhere/file", "").with_file_name("");
    let shipped = folder.write("game/examples/assets/hero.png", png(&["r"]));
    let exe = std::env::current_exe().unwrap();
    let copy = shipped.ancestors().nth(3).unwrap().join("game.exe");
    fs::hard_link(&exe, &copy).unwrap();
    for (exe, project) in [(exe, env!("CARGO_MANIFEST_DIR")), (copy, "")] {
        let output = Command::new(exe)
            .args(["files::the_hero_loads", "--exact"])
            .current_dir(&elsewhere)
            .env("CARGO_MANIFEST_DIR", project)
            .output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(printed.contains("1 passed"), "{printed}");
    }
}

/// The test above runs this one in other places, and as `game.exe` with a hero of its own.
#[test]
fn the_hero_loads() {
    let hero = Image::load("examples/assets/hero.png").unwrap();
    if std::env::current_exe().unwrap().ends_with("game.exe") {
        assert_eq!(art(&hero), ["r"]);
    } else {
        let file = include_bytes!("../../examples/assets/hero.png");
        assert_eq!(hero.size(), vec2(112.0, 16.0));
        assert_eq!(hero, Image::from_bytes(file).unwrap());
    }
}

#[test]
fn a_file_that_a_release_build_lacks_says_how_to_make_cargo_notice_it() {
    let [_, embedded] = both_ways();
    assert_fails(
        embedded.load::<Image>("new.png"),
        &["new.png", "build.rs", "rerun-if-changed"],
    );
}

#[test]
fn a_format_that_is_not_read_is_named_with_what_to_export() {
    assert_fails(
        Image::from_bytes(b"RIFF\x1a\0\0\0WEBPVP8L"),
        &["WebP", "PNG"],
    );
    assert_fails(
        Animation::load("examples/assets/hero.png"),
        &["PNG", "`Image`"],
    );
    #[cfg(feature = "audio")]
    for song in [
        b"Extended Module: tune".to_vec(),
        [&[0; 1080][..], b"M.K."].concat(),
    ] {
        assert_fails(Sound::from_bytes(&song), &["tracker", "Ogg"]);
    }
}
