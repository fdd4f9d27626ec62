//! Any serde value into text.

use std::any::type_name;
use std::fmt::{Display, Write};

use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

use super::value::MAX_DEPTH;

type Result<T = ()> = std::result::Result<T, Error>;

/// Lists, maps and structs down to this depth have a line for each item.
const LINES_TO_DEPTH: usize = 2;

pub(crate) struct Written {
    pub text: String,
    /// It has an `i128` or `u128` in what looks like a tagged or flattened type. Serde reads those
    /// through a buffer that has no such numbers.
    pub may_not_load: bool,
}

/// Equal values give equal text. It stops as soon as the text passes `max_bytes`.
pub(crate) fn write<T: Serialize + ?Sized>(value: &T, max_bytes: usize) -> anyhow::Result<Written> {
    let mut writer = Writer {
        max_bytes,
        ..Writer::default()
    };
    value.serialize(&mut writer)?;
    writer.put('\n')?;
    Ok(Written {
        text: writer.text,
        may_not_load: writer.may_not_load,
    })
}

pub(crate) fn to_text<T: Serialize + ?Sized>(
    value: &T,
    max_bytes: usize,
) -> anyhow::Result<String> {
    Ok(write(value, max_bytes)?.text)
}

#[derive(Default)]
struct Writer {
    text: String,
    max_bytes: usize,
    depth: usize,
    indent: usize,
    /// Whether this is inside a tagged or flattened type.
    buffered: bool,
    may_not_load: bool,
}

impl Writer {
    fn put(&mut self, piece: impl Display) -> Result {
        write!(self.text, "{piece}").map_err(Error::custom)?;
        if self.text.len() > self.max_bytes {
            let limit = self.max_bytes >> 20;
            return Err(Error::custom(format_args!(
                "it is over the limit of {limit} MiB"
            )));
        }
        Ok(())
    }

    /// A name goes in quotes if it could be taken for anything else.
    fn name(&mut self, name: &str) -> Result<&mut Self> {
        let plain = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
            && !["true", "false", "None", "Some", "inf", "NaN"].contains(&name);
        if plain {
            self.put(name)?;
        } else {
            self.put(format_args!("{name:?}"))?;
        }
        Ok(self)
    }

    fn open(&mut self, [open, close]: [&'static str; 2], lines: bool) -> Result<List<'_>> {
        let lines = lines && self.depth < LINES_TO_DEPTH;
        self.depth += open.len();
        if self.depth > MAX_DEPTH {
            return Err(Error::custom(format_args!(
                "it nests over {MAX_DEPTH} levels deep"
            )));
        }
        self.indent += usize::from(lines);
        self.put(open)?;
        Ok(List {
            start: self.text.len(),
            was_buffered: self.buffered,
            writer: self,
            close,
            lines,
            to_sort: None,
        })
    }

    fn wrap<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let mut list = self.open(["(", ")"], false)?;
        list.item(value)?;
        list.close()
    }
}

/// Whatever has items between brackets.
struct List<'w> {
    writer: &'w mut Writer,
    start: usize,
    close: &'static str,
    lines: bool,
    was_buffered: bool,
    /// Where each item ends, if their order is chance.
    to_sort: Option<Vec<usize>>,
}

impl List<'_> {
    /// Serde does not say that a collection has no order, but the name of its type does.
    fn sorted_if_hashed<C>(mut self) -> Self {
        let name = type_name::<C>().split('<').next().unwrap_or("");
        self.to_sort = (name.ends_with("::HashSet") || name.ends_with("::HashMap")).then(Vec::new);
        self
    }

    fn new_line(&mut self) -> Result<&mut Writer> {
        if self.lines {
            let width = 4 * self.writer.indent;
            self.writer.put(format_args!("\n{:width$}", ""))?;
        }
        Ok(self.writer)
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.new_line()?;
        self.end_item(value)
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result {
        // No field has this type, but the tag of an enum does.
        self.writer.buffered |= type_name::<T>() == "str";
        self.new_line()?.name(name)?.put(": ")?;
        self.end_item(value)
    }

    fn end_item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        value.serialize(&mut *self.writer)?;
        let text = &mut self.writer.text;
        text.push_str(if self.lines { "," } else { ", " });
        if let Some(ends) = &mut self.to_sort {
            ends.push(text.len() - self.start);
        }
        Ok(())
    }

    fn close(mut self) -> Result {
        let text = &mut self.writer.text;
        if let Some(ends) = &self.to_sort {
            let unsorted = text.split_off(self.start);
            let spans = [&0].into_iter().chain(ends).zip(ends);
            let mut items: Vec<_> = spans.map(|(&start, &end)| &unsorted[start..end]).collect();
            items.sort_unstable();
            text.extend(items);
        }
        let empty = text.len() == self.start;
        if !empty && !self.lines {
            text.truncate(text.len() - ", ".len());
        }
        self.writer.buffered = self.was_buffered;
        self.writer.depth -= self.close.len();
        self.writer.indent -= usize::from(self.lines);
        if !empty {
            self.new_line()?;
        }
        self.writer.put(self.close)
    }
}

macro_rules! written_as_in_rust {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Result {
            self.put(format_args!("{value:?}"))
        }
    )*};
}

/// `(x)` is a newtype and `()` is a unit, so short tuples are written as lists, and empty structs
/// as maps.
impl<'w> ser::Serializer for &'w mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = List<'w>;
    type SerializeTuple = List<'w>;
    type SerializeTupleStruct = List<'w>;
    type SerializeTupleVariant = List<'w>;
    type SerializeMap = List<'w>;
    type SerializeStruct = List<'w>;
    type SerializeStructVariant = List<'w>;

    written_as_in_rust! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_bool bool, serialize_f64 f64, serialize_char char, serialize_str &str,
    }

    fn serialize_i128(self, value: i128) -> Result {
        self.may_not_load |= self.buffered;
        self.put(value)
    }

    fn serialize_u128(self, value: u128) -> Result {
        self.may_not_load |= self.buffered;
        self.put(value)
    }

    fn serialize_f32(self, value: f32) -> Result {
        // It is read as an `f64`, and rounding twice can end on the neighbouring `f32`.
        let short = format!("{value:?}");
        match short.parse::<f64>() {
            Ok(read) if read as f32 == value => self.put(short),
            _ => self.serialize_f64(value.into()),
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.put(format_args!("b\"{}\"", bytes.escape_ascii()))
    }

    fn serialize_none(self) -> Result {
        self.put("None")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.put("Some")?;
        self.wrap(value)
    }

    fn serialize_unit(self) -> Result {
        self.put("()")
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result {
        self.name(name).map(drop)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        self.wrap(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result {
        self.name(name)?.wrap(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'w>> {
        self.open(["[", "]"], true)
    }

    fn serialize_tuple(self, len: usize) -> Result<List<'w>> {
        self.open(if len < 2 { ["[", "]"] } else { ["(", ")"] }, false)
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Result<List<'w>> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, len: usize) -> Result<List<'w>> {
        let brackets = if len < 2 { ["([", "])"] } else { ["(", ")"] };
        self.name(name)?.open(brackets, false)
    }

    /// A struct with a flattened field comes this way, and a real map to `collect_map`.
    fn serialize_map(self, _: Option<usize>) -> Result<List<'w>> {
        let list = self.open(["{", "}"], true)?;
        list.writer.buffered = true;
        Ok(list)
    }

    fn serialize_struct(self, _: &str, len: usize) -> Result<List<'w>> {
        self.open(if len == 0 { ["{", "}"] } else { ["(", ")"] }, true)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, len: usize) -> Result<List<'w>> {
        let brackets = if len == 0 { ["({", "})"] } else { ["(", ")"] };
        self.name(name)?.open(brackets, true)
    }

    fn collect_seq<C: IntoIterator<Item: Serialize>>(self, items: C) -> Result {
        let mut list = self.serialize_seq(None)?.sorted_if_hashed::<C>();
        items.into_iter().try_for_each(|item| list.item(&item))?;
        list.close()
    }

    fn collect_map<K: Serialize, V: Serialize, C: IntoIterator<Item = (K, V)>>(
        self,
        entries: C,
    ) -> Result {
        let mut list = self.open(["{", "}"], true)?.sorted_if_hashed::<C>();
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut list, &key, &value)?;
        }
        list.close()
    }
}

macro_rules! a_list_is {
    ($($kind:ident: $method:ident($($name:ident)?) by $ours:ident,)*) => {$(
        impl ser::$kind for List<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Result {
                self.$ours($($name,)? value)
            }

            fn end(self) -> Result {
                self.close()
            }
        }
    )*};
}

a_list_is! {
    SerializeSeq: serialize_element() by item,
    SerializeTuple: serialize_element() by item,
    SerializeTupleStruct: serialize_field() by item,
    SerializeTupleVariant: serialize_field() by item,
    SerializeStruct: serialize_field(name) by field,
    SerializeStructVariant: serialize_field(name) by field,
}

impl ser::SerializeMap for List<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        key.serialize(self.new_line()?)?;
        self.writer.put(": ")
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.end_item(value)
    }

    fn end(self) -> Result {
        self.close()
    }
}
