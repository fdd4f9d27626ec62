//! Replays and saves that onframe 0.1.0 stored, in version 1 of each format. They open for ever.
//!
//! Each `.log` is the state in which that release ended the replay beside it. Never make them again.

mod programs;
#[cfg(feature = "save")]
mod values;

use std::fs;

use onframe::prelude::*;

use self::programs::Log;

fn assert_ends_as_stored<S>(name: &str, app: AppBuilder<S>, log: fn(S) -> Log) -> Result<()> {
    let path = format!("tests/core/stored/replays/{name}");
    let log = log(app.build().replay(format!("{path}.replay"))?.finish()?);
    let stored = fs::read_to_string(format!("{path}.log"))?;
    for (number, (seen, stored)) in (1..).zip(log.iter().zip(stored.lines())) {
        assert_eq!(seen, stored, "{name}.log, line {number}");
    }
    assert_eq!(log.len(), stored.lines().count(), "{name}.log");
    Ok(())
}

#[test]
fn an_old_replay_delivers_every_event_tick_and_random_number_as_it_did() -> Result<()> {
    assert_ends_as_stored("events", programs::observer(), |log| log)
}

#[test]
#[cfg(feature = "save")]
fn an_old_replay_delivers_every_load_and_failed_save_as_it_did() -> Result<()> {
    assert_ends_as_stored("saves", programs::saver(), |log| log)
}

#[test]
fn the_clicks_of_an_old_replay_land_on_the_widgets_that_they_did() -> Result<()> {
    for size in programs::PANEL_SIZES {
        for (labels, long) in [("short", false), ("long", true)] {
            let name = format!("panel-{}x{}-{labels}", size.0, size.1);
            assert_ends_as_stored(&name, programs::panel(size, long), |panel| panel.log)?;
        }
    }
    Ok(())
}

/// A test has no real saves, so the files reach the program through a replay, under their names.
#[test]
#[cfg(feature = "save")]
fn every_old_save_loads_as_the_value_that_was_saved() -> Result<()> {
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;

    struct Loads<'a>(&'a mut Ctx, &'a mut usize);

    impl values::Visitor for Loads<'_> {
        fn visit<T: DeserializeOwned + Debug>(&mut self, key: &str, value: T) {
            let loaded: T = self.0.load(key).unwrap().expect(key);
            assert_eq!(format!("{loaded:?}"), format!("{value:?}"), "{key}");
            *self.1 += 1;
        }
    }

    let quoted = |text: &str| -> String {
        let escaped = text.chars().map(|ch| format!("%{:x};", u32::from(ch)));
        escaped.collect()
    };
    let mut replay = "onframe replay 1\nseed 0\nsize 800 450\ntick_rate 60\n".to_owned();
    let mut files = 0;
    for file in fs::read_dir("tests/core/stored/saves")? {
        let path = file?.path();
        let name = path.file_stem().unwrap().to_string_lossy();
        let key = quoted(name.strip_prefix("save-").unwrap());
        let text = quoted(&fs::read_to_string(&path)?);
        replay += &format!("load '{key}' value '{text}'\n");
        files += 1;
    }
    let here = crate::probe::Scratch::new("old saves");
    fs::write(here.0.join("run"), replay)?;
    let app = AppBuilder::new(0).on_init_with(|count, ctx| values::each(&mut Loads(ctx, count)));
    assert_eq!(*app.build().replay(here.0.join("run"))?.state(), files);
    Ok(())
}
