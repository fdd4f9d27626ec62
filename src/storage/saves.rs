//! Loading and saving values, and the rule that an unreadable save is never overwritten.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format;
use super::store::Store;

/// The keys whose last load failed, each with the reason.
///
/// A save of another type is well formed, so only the failed load shows that it must be kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unreadable(BTreeMap<String, String>);

pub(crate) fn load<T: DeserializeOwned>(
    store: &mut dyn Store,
    unreadable: &mut Unreadable,
    key: &str,
) -> Result<Option<T>> {
    let failed = || format!("cannot load the save {key:?}");
    let key = format::escape(key).with_context(failed)?;
    let loaded = store.read(&key).and_then(|text| {
        let value = text.as_deref().map(format::decode).transpose();
        value.with_context(|| format!("cannot read {}", store.place(&key)))
    });
    match &loaded {
        Ok(_) => unreadable.0.remove(&key),
        Err(error) => unreadable.0.insert(key, error.root_cause().to_string()),
    };
    loaded.with_context(failed)
}

pub(crate) fn save<T: Serialize + ?Sized>(
    store: &mut dyn Store,
    unreadable: &mut Unreadable,
    key: &str,
    value: &T,
) -> Result<()> {
    format::encode(value)
        .and_then(|text| replace(store, unreadable, key, &text))
        .with_context(|| format!("cannot save {key:?}"))
}

fn replace(store: &mut dyn Store, unreadable: &mut Unreadable, key: &str, new: &str) -> Result<()> {
    let key = format::escape(key)?;
    if let Some(old) = store.read(&key)? {
        if old == new {
            return Ok(());
        }
        let readable = match unreadable.0.get(&key) {
            Some(reason) => Err(anyhow!("{reason}")),
            None => format::check(&old),
        };
        readable.with_context(|| {
            let place = store.place(&key);
            format!("{place} cannot be read, so it is kept; move or delete it to start afresh")
        })?;
    }
    unreadable.0.remove(&key);
    store.write(&key, new)
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use serde::Deserialize;

    use super::*;
    use crate::math::Rng;

    #[derive(Default)]
    struct MemoryStore(BTreeMap<String, String>);

    impl Store for MemoryStore {
        fn read(&mut self, key: &str) -> Result<Option<String>> {
            Ok(self.0.get(key).cloned())
        }

        fn write(&mut self, key: &str, text: &str) -> Result<()> {
            self.0.insert(key.to_owned(), text.to_owned());
            Ok(())
        }
    }

    #[derive(Default)]
    struct Game(MemoryStore, Unreadable);

    impl Game {
        fn finding(text: &str) -> Self {
            let mut game = Self::default();
            game.0.write("k", text).unwrap();
            game
        }

        fn load<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
            load(&mut self.0, &mut self.1, key)
        }

        fn save(&mut self, key: &str, value: &impl Serialize) -> Result<()> {
            save(&mut self.0, &mut self.1, key, value)
        }

        fn text(&mut self) -> String {
            self.0.read("k").unwrap().unwrap()
        }
    }

    #[track_caller]
    fn assert_comes_back<T: Serialize + DeserializeOwned + Debug>(value: T) {
        let mut game = Game::default();
        game.save("k", &value).unwrap();
        let loaded: T = game.load("k").unwrap().unwrap();
        assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
    }

    const BEST: &str = "(\n    onframe_save: 1,\n    value: 120,\n)\n";

    #[test]
    fn the_text_is_as_documented_and_survives_a_windows_editor() {
        let mut game = Game::default();
        assert_eq!(game.load::<u32>("k").unwrap(), None);
        game.save("k", &120).unwrap();
        assert_eq!(game.text(), BEST);
        let edited = format!("\u{feff}{}", BEST.replace('\n', "\r\n"));
        assert_eq!(Game::finding(&edited).load("k").unwrap(), Some(120));
    }

    #[test]
    fn every_kind_of_value_comes_back_the_same() {
        #[derive(Debug, Serialize, Deserialize)]
        enum Item {
            Key,
            Coins(u8),
            Pair(i8, char),
            Sword { name: String },
        }
        #[derive(Debug, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        enum Tagged {
            Door { open: bool },
        }
        #[derive(Debug, Serialize, Deserialize)]
        struct Renamed {
            #[serde(rename = "best-time")]
            best: f32,
            #[serde(flatten)]
            door: Tagged,
        }
        let name = "Zoë \"the\" \\ brave\r\n\0".to_owned();
        assert_comes_back([Item::Key, Item::Coins(3), Item::Pair(-1, '\'')]);
        assert_comes_back(Item::Sword { name });
        assert_comes_back([f32::INFINITY, f32::NAN, -0.0, f32::MIN_POSITIVE]);
        assert_comes_back((u128::MAX, i64::MIN, (), [None, Some(None), Some(Some(1))]));
        assert_comes_back(BTreeMap::from([((1, -2), true), ((3, 4), false)]));
        let door = Tagged::Door { open: true };
        assert_comes_back(Renamed { best: 1.5, door });
        let mut rng = Rng::new(1);
        assert_comes_back([(); 32].map(|()| f32::from_bits(rng.bits())));
        assert_comes_back([(); 32].map(|()| f64::from_bits(rng.below(u64::MAX))));
    }

    #[test]
    fn a_damaged_or_newer_save_is_an_error_and_is_kept_even_if_never_loaded() {
        let cut = (0..BEST.len() - 1).map(|end| BEST[..end].to_owned());
        let others = [BEST.replace("1,", "2,"), "120".into(), "[".repeat(9999)];
        for text in cut.chain(others) {
            let mut game = Game::finding(&text);
            let error = game.save("k", &5).unwrap_err();
            assert!(format!("{error:#}").contains("so it is kept"), "{error:#}");
            assert!(game.load::<u32>("k").is_err(), "{text}");
            assert_eq!(game.text(), text);
        }
    }

    #[test]
    fn a_save_of_another_type_is_kept_until_it_has_been_loaded() {
        let mut game = Game::finding(BEST);
        let error = format!("{:#}", game.load::<bool>("k").unwrap_err());
        assert!(error.contains("\"k\"") && error.contains("bool"), "{error}");
        assert!(game.save("k", &true).is_err());
        assert_eq!(game.text(), BEST);
        assert_eq!(game.load("k").unwrap(), Some(120));
        game.save("k", &true).unwrap();
        assert_eq!(game.load("k").unwrap(), Some(true));
    }

    #[test]
    fn a_key_is_never_a_path_and_no_two_keys_share_a_file() {
        for key in ["", "../x", "/x", "a\\b", &"x".repeat(65)] {
            assert!(Game::default().save(key, &1).is_err(), "{key}");
            assert!(Game::default().load::<u8>(key).is_err(), "{key}");
        }
        let keys = ["a", "A", "%41", "..", "C:x", "high score", "é"];
        let escaped = keys.map(|key| format::escape(key).unwrap());
        let expected = "a %41 %2541 %2E%2E %43%3Ax high%20score %C3%A9";
        assert_eq!(escaped.join(" "), expected);
    }

    #[test]
    fn a_value_past_a_limit_is_refused_and_the_old_one_stays() {
        #[derive(Serialize, Deserialize)]
        struct Chain(Option<Box<Chain>>);
        let mut game = Game::finding(BEST);
        assert!(game.save("k", &"x".repeat(16 << 20)).is_err());
        assert_eq!(game.text(), BEST);
        let mut chain = Chain(None);
        while game.save("k", &chain).is_ok() {
            game.load::<Chain>("k").unwrap();
            chain = Chain(Some(Box::new(chain)));
        }
        game.load::<Chain>("k").unwrap();
    }
}
