//! Loading, saving and forgetting, and the rule that an unreadable save is never overwritten.

use std::any::type_name;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::{self, Stored};
use crate::storage::notation::Written;
use crate::storage::store::{Load, Loads, Store};

pub(crate) fn load<T: DeserializeOwned>(
    store: &mut dyn Store,
    loads: &mut Loads,
    key: &str,
) -> Result<Option<T>> {
    let failed = || format!("cannot load the save {key:?}");
    let key = format::escape(key).with_context(failed)?;
    let loaded = store.read(&key).and_then(|text| {
        let value = text.map(|text| Stored::parse(&text)?.read()).transpose();
        value.with_context(|| format!("cannot read {}", store.place(&key)))
    });
    let failure = (loaded.as_ref().err()).map(|error| error.root_cause().to_string());
    let refusal = failure.as_ref().map(|reason| refusal(store, &key, reason));
    store.protect(&key, refusal);
    let load = Load {
        type_name: type_name::<T>(),
        try_to_read: |text| Stored::parse(text)?.read::<T>().map(drop),
        failure,
    };
    Arc::make_mut(loads).insert(key, load);
    loaded.with_context(failed)
}

pub(crate) fn save<T: Serialize + ?Sized>(
    store: &mut dyn Store,
    loads: &mut Loads,
    key: &str,
    value: &T,
) -> Result<()> {
    format::encode(value)
        .and_then(|new| replace(store, loads, key, &new, type_name::<T>()))
        .with_context(|| format!("cannot save {key:?}"))
}

pub(crate) fn forget(store: &mut dyn Store, loads: &mut Loads, key: &str) -> Result<()> {
    let failed = || format!("cannot forget the save {key:?}");
    let key = format::escape(key).with_context(failed)?;
    store.set_aside(&key).with_context(failed)?;
    store.protect(&key, None);
    clear_failure(loads, &key);
    Ok(())
}

fn replace(
    store: &mut dyn Store,
    loads: &mut Loads,
    key: &str,
    new: &Written,
    type_name: &str,
) -> Result<()> {
    let key = format::escape(key)?;
    let last = loads.get(&key);
    check_loads_again(new, type_name, last)?;
    let new = new.text.as_str();
    match store.read(&key)? {
        Some(old) if old == new => return Ok(()),
        Some(old) => match last.and_then(|load| load.failure.as_ref()) {
            // Version 1 may have written this very value.
            Some(_) if format::hold_the_same(&old, new) => return Ok(()),
            Some(reason) => bail!(refusal(store, &key, reason)),
            None => {
                if let Err(error) = Stored::parse(&old) {
                    bail!(refusal(store, &key, &format!("{error:#}")));
                }
            }
        },
        None => store.protect(&key, None),
    }
    clear_failure(loads, &key);
    store.write(&key, new)
}

/// Serde writes some values that it cannot read from any format. `save` does not ask that its type
/// can be read, so only an earlier `load` of that type has the means to try.
fn check_loads_again(new: &Written, type_name: &str, last: Option<&Load>) -> Result<()> {
    let type_name = type_name.trim_start_matches('&').trim_start_matches("mut ");
    if let Some(load) = last.filter(|load| load.type_name == type_name) {
        return (load.try_to_read)(&new.text).context("its type could not load it again");
    }
    ensure!(
        !new.may_not_load,
        "serde cannot load an i128 or u128 from inside a tagged or flattened type; \
         use 64 bits, or load the key first so that `save` can check"
    );
    Ok(())
}

fn refusal(store: &dyn Store, key: &str, reason: &str) -> String {
    let place = store.place(key);
    format!("{place} cannot be read, so it is kept; `ctx.forget` sets it aside: {reason}")
}

fn clear_failure(loads: &mut Loads, key: &str) {
    if let Some(load) = Arc::make_mut(loads).get_mut(key) {
        load.failure = None;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;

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

        fn set_aside(&mut self, key: &str) -> Result<()> {
            self.0.remove(key);
            Ok(())
        }
    }

    #[derive(Default)]
    struct Game(MemoryStore, Loads);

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

    const BEST: &str = "(\n    onframe_save: 2,\n    value: 120,\n)\n";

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
    fn a_damaged_or_newer_save_is_an_error_and_is_kept_even_if_never_loaded() {
        let cut = (0..BEST.len() - 1).map(|end| BEST[..end].to_owned());
        let others = [BEST.replace("2,", "3,"), "120".into(), "[".repeat(9999)];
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
    fn a_forgotten_key_can_be_saved_as_another_type() -> Result<()> {
        for text in [BEST, "damaged"] {
            let mut game = Game::finding(text);
            assert!(game.load::<bool>("k").is_err());
            forget(&mut game.0, &mut game.1, "k")?;
            game.save("k", &true)?;
            assert_eq!(game.load("k")?, Some(true));
        }
        Ok(())
    }

    #[test]
    fn a_struct_that_shares_no_field_is_another_type() {
        #[derive(Debug, Default, Deserialize)]
        #[serde(default)]
        struct Progress {
            level: u8,
            inner: Option<Box<Progress>>,
        }
        for version in [1, 2] {
            let finding =
                |value| Game::finding(&format!("(onframe_save: {version}, value: {value})"));
            for value in ["(coins: 9)", "[9]", "(9, None)"] {
                let mut game = finding(value);
                assert!(game.load::<Progress>("k").is_err(), "{value}");
                assert!(game.save("k", &0).is_err(), "{value}");
            }
            assert!(finding("[(coins: 9)]").load::<Vec<Progress>>("k").is_err());
            let mut older = finding("(coins: 9, level: 3, inner: Some((coins: 1)))");
            let loaded: Progress = older.load("k").unwrap().unwrap();
            assert_eq!((loaded.level, loaded.inner.unwrap().level), (3, 0));
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Id(u32);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Door { id: Id },
        Star { mass: u128 },
    }

    #[test]
    fn version_1_opens_with_all_of_ron_and_with_what_ron_could_not_read_back() -> Result<()> {
        let edited = "#![enable(implicit_some)] (onframe_save: 1, value: 0x10)";
        assert_eq!(Game::finding(edited).load("k")?, Some(Some(16)));
        let locked = r#"(onframe_save: 1, value: (kind: "Door", id: (7)))"#;
        assert_eq!(
            Game::finding(locked).load("k")?,
            Some(Tagged::Door { id: Id(7) })
        );
        Ok(())
    }

    #[test]
    fn a_value_that_its_own_type_cannot_load_is_refused() -> Result<()> {
        let mut game = Game::default();
        assert_eq!(game.load::<Tagged>("k")?, None);
        game.save("k", &Tagged::Door { id: Id(1) })?;
        let error = game.save("k", &Tagged::Star { mass: 1 }).unwrap_err();
        assert!(format!("{error:#}").contains("u128"), "{error:#}");
        assert_eq!(game.load("k")?, Some(Tagged::Door { id: Id(1) }));
        Ok(())
    }

    #[test]
    fn a_wide_number_that_serde_would_buffer_is_refused_with_no_load_before() -> Result<()> {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Bank<Own, Flat> {
            own: Own,
            #[serde(flatten)]
            flat: Flat,
        }
        fn bank<Own, Flat>(own: Own, flat: Flat) -> Bank<Own, BTreeMap<char, Flat>> {
            let flat = [('a', flat)].into();
            Bank { own, flat }
        }
        let mut game = Game::finding(BEST);
        assert!(game.save("k", &[Tagged::Star { mass: 1 }]).is_err());
        assert!(game.save("k", &bank(1, [-1_i128])).is_err());
        assert_eq!(game.text(), BEST);

        let after = (
            Tagged::Door { id: Id(1) },
            bank(1, 2),
            BTreeMap::from([(1, u128::MAX)]),
        );
        game.save("k", &after)?;
        assert_eq!(game.load("k")?, Some(after));

        // Beside a flattened field it does load, which takes the type to find out.
        let mut loaded = game.load("rich")?;
        assert_eq!(loaded, None);
        game.save("rich", &bank(u128::MAX, 2))?;
        loaded = game.load("rich")?;
        assert_eq!(loaded, Some(bank(u128::MAX, 2)));
        Ok(())
    }

    #[test]
    fn a_value_is_checked_through_the_reference_that_a_hook_has() -> Result<()> {
        #[derive(Serialize, Deserialize)]
        #[serde(untagged)]
        enum Untagged {
            Mass(u128),
        }
        let (mut game, state) = (Game::default(), &mut Untagged::Mass(1));
        game.load::<Untagged>("k")?;
        assert!(game.save("k", &state).is_err() && game.save("k", &&*state).is_err());
        Ok(())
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
