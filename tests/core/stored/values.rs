//! The values in the stored saves. They must not change: the files cannot be made again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Debug;
use std::time::Duration;

use onframe::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
struct Unit;

#[derive(Debug, Serialize, Deserialize)]
struct Id(u32);

#[derive(Debug, Serialize, Deserialize)]
struct Pair(i8, Id);

#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Name(String);

#[derive(Debug, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Key,
    Coins(u8),
    Arrows(u8, char),
    Sword { name: String, edge: Option<u8> },
    Bag(Vec<Item>),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Wall,
    Door { open: bool, code: Option<i64> },
    Sign(Words),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Words {
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sizes: Vec<f32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "t", content = "c", rename_all = "kebab-case")]
enum Adjacent {
    NoneAtAll,
    One(Id),
    Two(u8, bool),
    Named { x: f32 },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(i64),
    Text(String),
    List(Vec<bool>),
    Point { x: f64, y: f64 },
}

#[derive(Debug, Serialize, Deserialize)]
struct Flat {
    #[serde(rename = "best-time")]
    best: f32,
    #[serde(flatten)]
    door: Internal,
}

#[derive(Debug, Serialize, Deserialize)]
struct Rest {
    level: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, u32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Hero {
    id: Id,
    r#type: Name,
    #[serde(rename = "hit-points")]
    health: (u8, u8),
    bag: Vec<Item>,
    friend: Option<Box<Hero>>,
}

pub trait Visitor {
    fn visit<T: Serialize + DeserializeOwned + Debug>(&mut self, key: &str, value: T);
}

/// Shows `to` each stored value with its key.
pub fn each(to: &mut impl Visitor) {
    let text = || "Zoë \"the\" \\ 100% 'brave' 中\r\n\0".to_owned();
    let items = || {
        let (name, edge) = (text(), Some(3));
        let bag = Item::Bag(vec![Item::Key, Item::Sword { name, edge }]);
        [Item::Key, Item::Coins(3), Item::Arrows(9, '\''), bag]
    };
    let hero = |friend| Hero {
        id: Id(7),
        r#type: Name("fox".into()),
        health: (3, 5),
        bag: items().into(),
        friend,
    };
    let (open, code) = (true, Some(-4));
    let door = || Internal::Door { open, code };
    let words = |sizes| Words {
        text: text(),
        sizes,
    };
    let mut timer = Timer::every(0.5);
    timer.tick(1.25);

    to.visit("best", 120_u32);
    to.visit("High Score é.%", true);
    to.visit("text", text());
    to.visit("whole", (u128::MAX, i128::MIN, u64::MAX, i64::MIN, 0_u8));
    to.visit("f32", [f32::INFINITY, f32::NAN, -0.0, 1e-45, 0.1, 3.0]);
    to.visit("f64", [f64::NEG_INFINITY, f64::MAX, 1.0 / 3.0]);
    to.visit("nothing", ((), Unit, None::<u8>, Vec::<u8>::new(), [0; 0]));
    to.visit("options", [None, Some(None), Some(Some(1))]);
    to.visit("newtype", Id(1));
    to.visit("tuples", (Pair(-1, Id(2)), (5,), vec![Id(3)], Some(Id(4))));
    to.visit("enums", items());
    to.visit("struct", hero(Some(Box::new(hero(None)))));
    to.visit("skipped", words(Vec::new()));
    to.visit("grid", vec![vec![1_u8, 2], vec![], vec![3]]);
    to.visit("names", BTreeMap::from([(text(), 1), ("b".into(), 2)]));
    to.visit("cells", BTreeMap::from([((1, -2), true), ((3, 4), false)]));
    to.visit("counts", BTreeMap::from(items().map(|item| (item, 1.5))));
    to.visit("lists", (BTreeSet::from(['a', '😀']), VecDeque::from([1])));
    to.visit("std", (Duration::from_millis(1500), 2..5, Ok::<_, ()>(1)));
    to.visit("bytes", std::ffi::CString::from(c"a\xff\n"));
    let sign = Internal::Sign(words(vec![0.5]));
    to.visit("internal", [Internal::Wall, door(), sign]);
    let (one, two) = (Adjacent::One(Id(1)), Adjacent::Two(2, false));
    let named = Adjacent::Named { x: 0.25 };
    to.visit("adjacent", [Adjacent::NoneAtAll, one, two, named]);
    let (number, list) = (Untagged::Number(-3), Untagged::List(vec![true]));
    let point = Untagged::Point { x: 1.0, y: 2.5 };
    to.visit("untagged", [number, Untagged::Text(text()), list, point]);
    let (best, door) = (1.5, door());
    to.visit("flat", Flat { best, door });
    let rest = BTreeMap::from([("two words".into(), 2)]);
    to.visit("rest", Rest { level: 3, rest });
    to.visit("points", (vec2(1.5, -2.0), ivec2(3, 4), Affine2::IDENTITY));
    let circle = Circle::new((1, 2), 3);
    to.visit("shapes", (Rect::new((1, 2), (3, 4)), circle));
    to.visit("timers", [Timer::after(2), timer]);
    to.visit("tile", Tile::new(12));
    to.visit("color", Color::rgba(1, 2, 3, 4));
    to.visit("camera", Camera::new((5, 6)).zoom(2).rotate(0.5));
}
