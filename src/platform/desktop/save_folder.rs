//! Saves as files in the user's data folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::storage::replace_file;
use crate::storage::saves::{Entries, MAX_BYTES};

/// The user's data folder, if there is one. A game's folder is made in it by the first write.
pub(super) struct SaveFolder(Option<PathBuf>);

impl SaveFolder {
    pub fn new() -> Self {
        Self(dirs::data_dir())
    }

    fn folder(&self, game: &str) -> Result<PathBuf> {
        // These are the rules of Windows, kept everywhere so that a game that saves here saves there.
        let forbidden = |ch: char| ch.is_control() || r#"/\:*?"<>|"#.contains(ch);
        ensure!(
            !(game.is_empty() || game.contains(forbidden) || game.ends_with(['.', ' '])),
            r#"save_name is {game:?}; it must be a folder name, with none of /\:*?"<>| and no dot or space at its end"#
        );
        let data = self.0.as_ref();
        let data = data.context("this user has no data folder; set HOME")?;
        Ok(data.join("onframe").join(game))
    }

    fn file(&self, game: &str, entry: &str) -> Result<PathBuf> {
        // Without the prefix, keys such as "con" would name devices on Windows.
        Ok(self.folder(game)?.join(format!("save-{entry}.ron")))
    }
}

impl Entries for SaveFolder {
    fn read(&self, game: &str, entry: &str) -> Result<Option<String>> {
        let path = self.file(game, entry)?;
        match read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => Ok(Some(text.with_context(|| path.display().to_string())?)),
        }
    }

    fn write(&self, game: &str, entry: &str, text: &str) -> Result<()> {
        let (folder, path) = (self.folder(game)?, self.file(game, entry)?);
        fs::create_dir_all(folder)
            .map_err(Into::into)
            .and_then(|()| replace_file(&path, |file| Ok(file.write_all(text.as_bytes())?)))
            .with_context(|| path.display().to_string())
    }

    fn has(&self, game: &str, entry: &str) -> bool {
        self.file(game, entry).is_ok_and(|path| path.exists())
    }

    fn rename(&self, game: &str, from: &str, to: &str) -> Result<()> {
        let (from, to) = (self.file(game, from)?, self.file(game, to)?);
        fs::rename(&from, to).with_context(|| from.display().to_string())
    }

    fn place(&self, game: &str, entry: &str) -> String {
        let file = self.file(game, entry).unwrap_or_else(|_| entry.into());
        file.display().to_string()
    }
}

/// Reads just past the limit at most, which is enough for the format to refuse it.
fn read(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    let mut file = File::open(path)?.take(MAX_BYTES as u64 + 1);
    file.read_to_string(&mut text)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::{self, Command, Stdio};
    use std::time::Duration;

    use super::*;
    use crate::math::Rng;
    use crate::storage::saves::{GameSaves, forget, load, save};
    use crate::storage::{Loads, Store};

    fn scratch(test: &str) -> PathBuf {
        env::temp_dir().join(format!("onframe-{test}-{}", process::id()))
    }

    fn folder_in(data: &Path, save_name: &str) -> impl Store + use<> {
        let folder = SaveFolder(Some(data.to_owned()));
        GameSaves::new(
            folder,
            (Some(save_name), Some("my_crate")),
            "program".into(),
        )
    }

    #[test]
    fn saves_follow_the_crate_and_those_under_an_executables_name_are_found_and_left() -> Result<()>
    {
        const OLD: &str = "(onframe_save: 1, value: 7)";
        let data = scratch("follow");
        let shipped = |crate_name, file_name: &str| {
            let folder = SaveFolder(Some(data.clone()));
            GameSaves::new(folder, (None, Some(crate_name)), file_name.into())
        };
        let best = |mut game: GameSaves<_>| load::<u8>(&mut game, &mut Loads::default(), "best");
        let loads = &mut Loads::default();
        for name in ["game", "my-game"] {
            folder_in(&data, name).write("best", OLD)?;
        }
        assert_eq!(best(shipped("my_game", "my-game (1)"))?, Some(7));
        assert_eq!(best(shipped("fox", "game"))?, Some(7));
        assert_eq!(best(shipped("fox", "game-2.0"))?, Some(7));

        save(&mut shipped("fox", "game"), loads, "best", &8)?;
        forget(&mut shipped("owl", "game"), loads, "best")?;
        assert_eq!(best(shipped("fox", "game (1)"))?, Some(8));
        assert_eq!(best(shipped("owl", "game"))?, None);
        assert_eq!(best(shipped("bee", "fox"))?, None);
        assert_eq!(folder_in(&data, "game").read("best")?.unwrap(), OLD);
        Ok(fs::remove_dir_all(data)?)
    }

    #[test]
    fn forgotten_saves_stay_beside_the_key_up_to_a_limit() -> Result<()> {
        let data = scratch("forgotten");
        let mut folder = folder_in(&data, "game");
        folder.set_aside("best")?;
        assert!(!data.exists());
        for number in 1..=25 {
            folder.write("best", &number.to_string())?;
            folder.set_aside("best")?;
            assert_eq!(folder.read("best")?, None);
        }
        let game = data.join("onframe/game");
        let aside =
            |number| fs::read_to_string(game.join(format!("save-best.forgotten-{number}.ron")));
        assert_eq!([aside(1)?, aside(19)?, aside(20)?], ["1", "19", "25"]);
        assert_eq!(fs::read_dir(&game)?.count(), 20);
        Ok(fs::remove_dir_all(data)?)
    }

    #[test]
    fn a_save_is_a_file_named_after_the_game_and_the_key() {
        let data = scratch("named");
        let mut folder = folder_in(&data, "Zoë's game");
        assert_eq!(folder.read("best").unwrap(), None);
        for name in ["", ".", "..", "../x", "/x", "C:x", "a\\b"] {
            let error = folder_in(&data, name).write("best", "1").unwrap_err();
            assert!(error.to_string().starts_with("save_name is"), "{error}");
        }
        assert!(!data.exists());
        folder.write("best", "text").unwrap();
        let file = data.join("onframe/Zoë's game/save-best.ron");
        assert_eq!(fs::read_to_string(file).unwrap(), "text");
        fs::remove_dir_all(data).unwrap();
    }

    #[test]
    fn an_unreadable_file_is_named_in_the_error_and_kept() {
        let data = scratch("kept");
        let mut folder = folder_in(&data, "game");
        folder.write("best", "").unwrap();
        let file = data.join("onframe/game/save-best.ron");
        for bytes in [vec![], vec![0xff, 0xfe], vec![b' '; MAX_BYTES + 9]] {
            fs::write(&file, &bytes).unwrap();
            let loads = &mut Loads::default();
            let saving = save(&mut folder, loads, "best", &1).unwrap_err();
            let loading = load::<u8>(&mut folder, loads, "best").unwrap_err();
            for error in [saving, loading] {
                assert!(format!("{error:#}").contains("save-best.ron"), "{error:#}");
            }
            assert!(fs::read(&file).unwrap() == bytes);
        }
        fs::remove_dir_all(data).unwrap();
    }

    /// The test starts itself as the process to kill, which saves until then.
    #[test]
    fn a_process_killed_while_saving_leaves_the_old_or_the_new_value() {
        const CHILD: &str = "ONFRAME_TEST_SAVE_INTO";
        let value = |n: u64| (n, n.to_string().repeat(5000));
        let data = env::var_os(CHILD).map_or_else(|| scratch("killed"), PathBuf::from);
        let (mut folder, loads) = (folder_in(&data, "game"), &mut Loads::default());
        if env::var_os(CHILD).is_some() {
            let (last, _): (u64, String) = load(&mut folder, loads, "n").unwrap().unwrap();
            for n in last + 1.. {
                save(&mut folder, loads, "n", &value(n)).unwrap();
                eprintln!("{n}");
            }
        }

        save(&mut folder, loads, "n", &value(0)).unwrap();
        let mut rng = Rng::new(1);
        for _ in 0..200 {
            let mut child = Command::new(env::current_exe().unwrap())
                .args(["a_process_killed_while_saving", "--nocapture"])
                .env(CHILD, &data)
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            let mut reports = io::BufReader::new(child.stderr.take().unwrap());
            let mut saved = String::new();
            io::BufRead::read_line(&mut reports, &mut saved).unwrap();
            std::thread::sleep(Duration::from_micros(rng.below(4000)));
            child.kill().unwrap();
            child.wait().unwrap();
            reports.read_to_string(&mut saved).unwrap();

            let old: u64 = saved.lines().last().unwrap().parse().expect(&saved);
            let found = load(&mut folder, loads, "n").unwrap().unwrap();
            assert!([value(old), value(old + 1)].contains(&found));
        }
        fs::remove_dir_all(data).unwrap();
    }
}
