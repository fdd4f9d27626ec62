//! Saves as files in the user's data folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::storage::{MAX_BYTES, Store, replace_file};

/// One game's folder of saves. It is made by the first write.
pub(crate) struct SaveFolder {
    data_folder: Option<PathBuf>,
    game_name: String,
}

impl SaveFolder {
    pub fn new(game_name: &str) -> Self {
        Self {
            data_folder: dirs::data_dir(),
            game_name: game_name.to_owned(),
        }
    }

    fn folder(&self) -> Result<PathBuf> {
        let name = &self.game_name;
        // These are the rules of Windows, kept everywhere so that a game that saves here saves there.
        let forbidden = |ch: char| ch.is_control() || r#"/\:*?"<>|"#.contains(ch);
        ensure!(
            !(name.is_empty() || name.contains(forbidden) || name.ends_with(['.', ' '])),
            r#"save_name is {name:?}; it must be a folder name, with none of /\:*?"<>| and no dot or space at its end"#
        );
        let data = self.data_folder.as_ref();
        let data = data.context("this user has no data folder; set HOME")?;
        Ok(data.join("onframe").join(name))
    }

    fn file(&self, key: &str) -> Result<PathBuf> {
        // Without the prefix, keys such as "con" would name devices on Windows.
        Ok(self.folder()?.join(format!("save-{key}.ron")))
    }
}

impl Store for SaveFolder {
    fn read(&mut self, key: &str) -> Result<Option<String>> {
        let path = self.file(key)?;
        match read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => Ok(Some(text.with_context(|| path.display().to_string())?)),
        }
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        let (folder, path) = (self.folder()?, self.file(key)?);
        fs::create_dir_all(folder)
            .map_err(Into::into)
            .and_then(|()| replace_file(&path, |file| Ok(file.write_all(text.as_bytes())?)))
            .with_context(|| path.display().to_string())
    }

    fn place(&self, key: &str) -> String {
        let file = self.file(key).unwrap_or_else(|_| key.into());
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
    use crate::storage::{Unreadable, load, save};

    fn scratch(test: &str) -> PathBuf {
        env::temp_dir().join(format!("onframe-{test}-{}", process::id()))
    }

    fn folder_in(data: &Path, game_name: &str) -> SaveFolder {
        SaveFolder {
            data_folder: Some(data.to_owned()),
            game_name: game_name.to_owned(),
        }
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
        let file = folder.file("best").unwrap();
        for bytes in [vec![], vec![0xff, 0xfe], vec![b' '; MAX_BYTES + 9]] {
            fs::write(&file, &bytes).unwrap();
            let unreadable = &mut Unreadable::default();
            let saving = save(&mut folder, unreadable, "best", &1).unwrap_err();
            let loading = load::<u8>(&mut folder, unreadable, "best").unwrap_err();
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
        let (mut folder, unreadable) = (folder_in(&data, "game"), &mut Unreadable::default());
        if env::var_os(CHILD).is_some() {
            let (last, _): (u64, String) = load(&mut folder, unreadable, "n").unwrap().unwrap();
            for n in last + 1.. {
                save(&mut folder, unreadable, "n", &value(n)).unwrap();
                eprintln!("{n}");
            }
        }

        save(&mut folder, unreadable, "n", &value(0)).unwrap();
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
            let found = load(&mut folder, unreadable, "n").unwrap().unwrap();
            assert!([value(old), value(old + 1)].contains(&found));
        }
        fs::remove_dir_all(data).unwrap();
    }
}
