//! Values of every shape that serde has, inside one another, come back as they went.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::CString;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{parse, to_text};
use crate::math::Rng;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Id(u32);
#[derive(Debug, Serialize, Deserialize)]
struct Marker;
#[derive(Debug, Serialize, Deserialize)]
struct Empty {}
#[derive(Debug, Serialize, Deserialize)]
struct Wrapper(Inner);
#[derive(Debug, Serialize, Deserialize)]
struct Pair(Inner, Inner);

type Inner = Box<Shape>;

#[derive(Debug, Serialize, Deserialize)]
enum Shape {
    None,
    Plain,
    #[serde(rename = "two words")]
    Renamed,
    NoItems(),
    NoFields {},
    Nothing((), Marker, Empty, [u8; 0]),
    Numbers(u8, i64, u64, f32, f64),
    Text(bool, char, String, CString),
    Some(Option<Option<Inner>>),
    Unit(Option<()>),
    Newtype(Wrapper),
    Pair(Pair),
    Single((Inner,)),
    Skipping(Inner, #[serde(skip)] ()),
    List(Vec<Shape>),
    Map(BTreeMap<(Id, i8), Shape>),
    #[serde(rename = "1st")]
    Fields {
        #[serde(rename = "best time")]
        first: Inner,
        r#true: Id,
    },
    Internal(Internal),
    Adjacent(Adjacent),
    Untagged(Untagged),
    Flattened(Flattened),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Unit,
    Fields { id: Id, inner: Inner },
    Newtype(Part),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    None,
    Newtype(Inner),
    Tuple(Id, Inner),
    Fields { inner: Inner },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    List(Vec<u32>),
    Number(u32),
    Id(Id),
    Unit,
    Tuple(Id, Inner),
    Fields { inner: Inner },
}

#[derive(Debug, Serialize, Deserialize)]
struct Part {
    part: Inner,
}

#[derive(Debug, Serialize, Deserialize)]
struct Flattened {
    id: Id,
    #[serde(flatten)]
    part: Part,
    #[serde(flatten)]
    rest: BTreeMap<Id, Shape>,
}

fn letter(rng: &mut Rng) -> char {
    let awkward: Vec<_> = "\"'\\\n\r\t\0/*(),: é\u{301}\u{feff}\u{2028}𝄞"
        .chars()
        .collect();
    let any = char::from_u32(rng.bits() % 0x2_0000).filter(|_| rng.below(3) == 0);
    any.unwrap_or(awkward[rng.below(awkward.len() as u64) as usize])
}

fn leaf(rng: &mut Rng) -> Shape {
    let bits = rng.below(u64::MAX) >> (rng.below(2) * rng.below(64));
    match rng.below(10) {
        0 => Shape::None,
        1 => Shape::Plain,
        2 => Shape::Renamed,
        3 => Shape::NoItems(),
        4 => Shape::NoFields {},
        5 => Shape::Nothing((), Marker, Empty {}, []),
        6 => Shape::Unit(bits.is_multiple_of(2).then_some(())),
        7 => {
            let text = (0..rng.below(6)).map(|_| letter(rng)).collect();
            let bytes = CString::new(bits.to_le_bytes().map(|byte| byte.max(1))).unwrap();
            Shape::Text(bits.is_multiple_of(2), letter(rng), text, bytes)
        }
        _ => {
            let (single, double) = (f32::from_bits(rng.bits()), f64::from_bits(bits));
            Shape::Numbers(bits as u8, bits as i64, bits, single, double)
        }
    }
}

fn shape(rng: &mut Rng, depth: u32) -> Shape {
    if depth == 0 {
        return leaf(rng);
    }
    let (kind, way, count) = (rng.below(13), rng.below(60), rng.below(3) as u32);
    let id = Id(rng.bits());
    let mut inner = || Box::new(shape(rng, depth - 1));
    match kind {
        0 => Shape::Some((way % 3 > 0).then(|| (way % 3 > 1).then(inner))),
        1 => Shape::Newtype(Wrapper(inner())),
        2 => Shape::Pair(Pair(inner(), inner())),
        3 => Shape::Single((inner(),)),
        4 => Shape::Skipping(inner(), ()),
        5 => Shape::List((0..count).map(|_| *inner()).collect()),
        6 => Shape::Map((0..count).map(|n| ((Id(n), -1), *inner())).collect()),
        7 => Shape::Fields {
            first: inner(),
            r#true: id,
        },
        8 => Shape::Internal(match way % 3 {
            0 => Internal::Unit,
            1 => Internal::Fields { id, inner: inner() },
            _ => Internal::Newtype(Part { part: inner() }),
        }),
        9 => Shape::Adjacent(match way % 4 {
            0 => Adjacent::None,
            1 => Adjacent::Newtype(inner()),
            2 => Adjacent::Tuple(id, inner()),
            _ => Adjacent::Fields { inner: inner() },
        }),
        10 => Shape::Untagged(match way % 6 {
            0 => Untagged::List((0..count).collect()),
            1 => Untagged::Number(count),
            2 => Untagged::Id(id),
            3 => Untagged::Unit,
            4 => Untagged::Tuple(id, inner()),
            _ => Untagged::Fields { inner: inner() },
        }),
        11 => Shape::Flattened(Flattened {
            id,
            part: Part { part: inner() },
            rest: (0..count).map(|n| (Id(n), *inner())).collect(),
        }),
        _ => leaf(rng),
    }
}

fn text(value: &impl Serialize) -> String {
    to_text(value, usize::MAX).unwrap()
}

/// `Debug` tells -0.0 from 0.0, and takes a NaN to equal itself.
#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let text = text(&value);
    let read: T = parse(&text).expect(&text).read().expect(&text);
    assert_eq!(format!("{read:?}"), format!("{value:?}"), "{text}");
}

#[test]
fn generated_shapes_come_back_equal() {
    let mut rng = Rng::new(1);
    for case in 0..20_000 {
        assert_comes_back(shape(&mut rng, case % 6));
    }
}

#[test]
fn the_ends_of_each_number_type_come_back_equal() {
    assert_comes_back((u128::MAX, i128::MIN, i128::MAX, u64::MAX, i64::MIN));
    assert_comes_back([
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
        -0.0,
        f32::MAX,
        1e-45,
    ]);
    assert_comes_back([f64::MIN, 5e-324, 1e16, 0.1]);
    // By way of the nearest `f64`, these digits give another `f32`.
    assert_comes_back(7.038531e-26_f32);
}

#[test]
fn equal_sets_and_maps_are_written_alike_and_lists_keep_their_order() {
    let set = || (0..50).collect::<HashSet<_>>();
    let map = || (0..50).map(|n| (n, [[set()]])).collect::<HashMap<_, _>>();
    assert_eq!(text(&map()), text(&map()));
    assert_eq!(parse(&text(&set())).unwrap().read().ok(), Some(set()));
    assert_comes_back(vec![HashSet::from([2]), HashSet::from([1])]);
}

#[test]
fn damaged_text_is_an_error_or_another_value_and_never_a_panic() {
    let mut rng = Rng::new(2);
    for _ in 0..5_000 {
        let mut letters: Vec<char> = text(&[shape(&mut rng, 3)]).chars().collect();
        let at = rng.below(letters.len() as u64 - 1) as usize;
        assert!(parse(&String::from_iter(&letters[..at])).is_err());
        letters[at] = letter(&mut rng);
        let _ = parse(&String::from_iter(letters)).map(|value| value.read::<[Shape; 1]>());
    }
}

#[test]
fn an_error_names_the_line_or_the_field() {
    let error = parse("(\n  a: 1, // one\n  /* two */ b: 2x,\n)").unwrap_err();
    assert_eq!(error.to_string(), "line 3: `2x` is not a number");
    let error = parse("(part: Numbers(300, 0, 0, 0, 0))")
        .unwrap()
        .read::<Part>();
    let expected = "in `part`: in `Numbers`: invalid value: integer `300`, expected u8";
    assert_eq!(error.unwrap_err().to_string(), expected);
}
