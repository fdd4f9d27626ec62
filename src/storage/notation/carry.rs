//! Reading a value as a type that has been edited since it was written.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::parse::parse;
use super::read::Mismatch;
use super::value::Value;
use super::write::to_text;

/// Each repair is to one field of one type, so this is past any real edit.
const MOST_REPAIRS: usize = 200;

/// Gives `fresh` all that fits of the value in `old`, and names what does not. A field that `old`
/// lacks stays as it is in `fresh`, or in the nearest element of the same list there.
pub(crate) fn carry<T: Serialize + DeserializeOwned>(
    fresh: &mut T,
    old: &str,
) -> Result<Vec<String>> {
    let (mut value, pattern) = (parse(old)?, parse(&to_text(fresh, usize::MAX)?)?);
    add_new_fields(&mut value, &pattern);
    let mut lost = Vec::new();
    for _ in 0..MOST_REPAIRS {
        let mismatch = match value.read() {
            Ok(carried) => {
                *fresh = carried;
                return Ok(lost);
            }
            Err(mismatch) => mismatch,
        };
        let (mut path, mut cause) = (Vec::new(), &mismatch);
        while let Mismatch::In(name, inner) = cause {
            path.push(name.as_str());
            cause = inner;
        }
        let Some(note) = repair(&mut value, &pattern, &path, cause) else {
            return Ok(vec![format!("the whole state ({mismatch})")]);
        };
        lost.push(note);
    }
    Ok(vec!["the whole state".into()])
}

/// Makes the smallest change at `path` that has not been made yet, and says what it was.
fn repair(value: &mut Value, pattern: &Value, path: &[&str], cause: &Mismatch) -> Option<String> {
    let mut change = |path: &[&str], how: &dyn Fn(&mut Value, Option<&Value>) -> bool| {
        change_each(value, Some(pattern), path, how)
    };
    if let &Mismatch::Missing(name) = cause
        && change(path, &|value, pattern| add_field(value, pattern, name))
    {
        let path = [path, &[name]].concat().join(".");
        return Some(format!("`{path}` is new, and starts blank"));
    }
    if matches!(cause, Mismatch::Length(..)) && change(path, &resize) {
        let what = path
            .last()
            .map_or("the state".into(), |_| format!("`{}`", path.join(".")));
        return Some(format!("{what} has another length ({cause})"));
    }
    let reset = |value: &mut Value, pattern: Option<&Value>| {
        let start = pattern.unwrap_or(&Value::Blank);
        std::mem::replace(value, start.clone()) != *start
    };
    let mut outwards = (1..=path.len()).rev().map(|length| &path[..length]);
    let path = outwards.find(|path| change(path, &reset))?;
    Some(format!("`{}` ({cause})", path.join(".")))
}

fn add_new_fields(value: &mut Value, pattern: &Value) {
    if let (Value::Struct(fields), Value::Struct(wanted)) = (&mut *value, pattern) {
        for (name, start) in wanted {
            if fields.iter().all(|(field, _)| field != name) {
                fields.push((name.clone(), start.clone()));
            }
        }
    }
    each_part(value, Some(pattern), &mut |_, part, pattern| {
        pattern.inspect(|pattern| add_new_fields(part, pattern));
    });
}

/// A struct with a flattened field is written as a map.
fn add_field(value: &mut Value, pattern: Option<&Value>, name: &str) -> bool {
    let key = Value::String(name.into());
    match value {
        Value::Struct(fields) if fields.iter().all(|(field, _)| field != name) => {
            fields.push((name.into(), Value::Blank));
        }
        Value::Map(entries) if entries.iter().all(|(other, _)| *other != key) => {
            let Some(Value::Map(starts)) = pattern else {
                return false;
            };
            let Some(start) = starts.iter().find(|(other, _)| *other == key) else {
                return false;
            };
            entries.push(start.clone());
        }
        _ => return false,
    }
    true
}

/// For a tuple or an array that has grown or shrunk.
fn resize(value: &mut Value, pattern: Option<&Value>) -> bool {
    let (Value::Seq(items), Some(Value::Seq(starts))) = (value, pattern) else {
        return false;
    };
    let before = items.len();
    items.extend(starts.iter().skip(before).cloned());
    items.truncate(starts.len());
    items.len() != before
}

/// Tries `how` on each value that `path` names, and tells whether any changed. A path has only the
/// names of fields and variants, so it leads to every element of a list that is on the way.
fn change_each(
    value: &mut Value,
    pattern: Option<&Value>,
    path: &[&str],
    how: &dyn Fn(&mut Value, Option<&Value>) -> bool,
) -> bool {
    let mut changed = path.is_empty() && how(value, pattern);
    if !changed {
        each_part(value, pattern, &mut |name, part, pattern| {
            let rest = name.map_or(Some(path), |name| path.strip_prefix(&[name]));
            changed |= rest.is_some_and(|rest| change_each(part, pattern, rest, how));
        });
    }
    changed
}

type Visit<'a> = dyn FnMut(Option<&str>, &mut Value, Option<&Value>) + 'a;

/// Visits each part of `value` with its name, if it has one, and with its like in `pattern`.
fn each_part(value: &mut Value, pattern: Option<&Value>, visit: &mut Visit) {
    use Value::{Map, Newtype, Option, Seq, Struct, Variant};
    match (value, pattern) {
        (Struct(fields), _) => {
            for (name, field) in fields {
                visit(Some(name), field, pattern.and_then(|it| it.field(name)));
            }
        }
        (Variant(name, Some(inner)), _) => {
            visit(Some(name), inner, pattern.and_then(|it| it.field(name)));
        }
        (Option(Some(inner)), Some(Option(Some(like)))) | (Newtype(inner), Some(Newtype(like))) => {
            visit(None, inner, Some(like));
        }
        (Option(Some(inner)) | Newtype(inner), _) => visit(None, inner, None),
        (Seq(items), _) => {
            let likes = if let Some(Seq(likes)) = pattern {
                &likes[..]
            } else {
                &[]
            };
            for (index, item) in items.iter_mut().enumerate() {
                visit(None, item, likes.get(index).or(likes.last()));
            }
        }
        (Map(entries), _) => {
            let likes = if let Some(Map(likes)) = pattern {
                &likes[..]
            } else {
                &[]
            };
            for (key, entry) in entries {
                // To seek each key of a large map would take the square of its size.
                let same = likes.iter().take(64).find(|(other, _)| other == key);
                visit(None, entry, same.or(likes.first()).map(|(_, like)| like));
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;
    use crate::math::{Vec2, vec2};

    fn carried<T: Serialize + DeserializeOwned>(old: impl Serialize, mut fresh: T) -> (T, String) {
        let lost = carry(&mut fresh, &to_text(&old, usize::MAX).unwrap()).unwrap();
        (fresh, lost.join("; "))
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Ball {
        x: f32,
        gone: bool,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct NewBall {
        x: f32,
        speed: Vec2,
        name: Option<String>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Game<B, S> {
        balls: B,
        score: S,
    }

    const BALL: Ball = Ball { x: 7.0, gone: true };

    fn new_ball(x: f32, speed: f32, name: Option<&str>) -> NewBall {
        let (speed, name) = (Vec2::splat(speed), name.map(Into::into));
        NewBall { x, speed, name }
    }

    #[test]
    fn a_new_field_starts_as_in_the_new_build_at_any_depth_and_an_old_one_is_dropped() {
        let old = (BALL, vec![BALL; 2], Some(BALL), BTreeMap::from([(1, BALL)]));
        let (start, end) = (new_ball(0.0, 3.0, Some("a")), new_ball(7.0, 3.0, Some("a")));
        let all = |ball: NewBall, count, key| {
            let map = BTreeMap::from([(key, ball.clone())]);
            (ball.clone(), vec![ball.clone(); count], Some(ball), map)
        };
        assert_eq!(carried(old, all(start, 1, 9)), (all(end, 2, 1), "".into()));
    }

    #[test]
    fn in_a_list_that_starts_empty_a_new_field_is_blank_and_is_named() {
        let (balls, score) = (vec![BALL; 2], 5);
        let fresh = Game::<Vec<NewBall>, u8> {
            balls: Vec::new(),
            score: 0,
        };
        let (game, lost) = carried(Game { balls, score }, fresh);
        assert_eq!(
            (game.balls, game.score),
            (vec![new_ball(7.0, 0.0, None); 2], 5)
        );
        assert_eq!(lost, "`balls.speed` is new, and starts blank");
    }

    #[test]
    fn a_field_of_another_type_starts_afresh_and_the_rest_is_carried() {
        let (balls, score) = (vec![1, 2], "high");
        let fresh = Game {
            balls: Vec::<u8>::new(),
            score: vec2(1.0, 2.0),
        };
        let (game, lost) = carried(Game { balls, score }, fresh);
        assert_eq!((game.balls, game.score), (vec![1, 2], vec2(1.0, 2.0)));
        assert!(lost.starts_with("`score` (invalid type"), "{lost}");
    }

    #[test]
    fn a_variant_that_is_gone_and_a_tuple_that_has_grown_lose_nothing_else() {
        #[derive(Serialize)]
        enum Old {
            Boss,
        }
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        enum New {
            Title,
        }
        let (balls, score) = ((4, 5), Old::Boss);
        let fresh = Game {
            balls: (0, 0, 9),
            score: New::Title,
        };
        let (game, lost) = carried(Game { balls, score }, fresh);
        assert_eq!((game.balls, game.score), ((4, 5, 9), New::Title));
        assert!(lost.contains("`score` (unknown variant `Boss`"), "{lost}");

        let (balls, score) = (vec![Old::Boss], 5);
        let fresh = Game {
            balls: Vec::<New>::new(),
            score: 0,
        };
        let (game, lost) = carried(Game { balls, score }, fresh);
        assert!(
            game.score == 5 && lost.starts_with("`balls` (unknown variant"),
            "{lost}"
        );
    }

    #[test]
    fn a_state_of_quite_another_type_stays_as_it_starts() {
        let (state, lost) = carried(BALL, 3_u8);
        assert!(state == 3 && lost.starts_with("the whole state"), "{lost}");
    }
}
