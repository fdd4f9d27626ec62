//! Reading a [`Value`] as a type.

use std::fmt::{self, Display};

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor,
};

use super::blank::Blank;
use super::value::Value;

/// Why a value is not of the type that was asked for.
#[derive(Debug)]
pub(crate) enum Mismatch {
    /// `#[serde(default)]` would accept such a struct, and drop all that it holds.
    NoSharedField,
    Missing(&'static str),
    /// A list has this many items, and that was expected.
    Length(usize, String),
    /// Within the field or variant of this name.
    In(String, Box<Mismatch>),
    Other(String),
}

impl Value {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Mismatch> {
        T::deserialize(Reader {
            value: self,
            recognised: false,
        })
    }

    /// Serde cannot take a newtype where it looks for a field's name.
    fn as_key(&self) -> &Self {
        match self {
            Self::Newtype(inner) => inner.as_key(),
            _ => self,
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'v> {
    value: &'v Value,
    /// Whether a name around this value has shown that the save is of the type.
    recognised: bool,
}

impl<'v> Reader<'v> {
    fn at(self, value: &'v Value) -> Self {
        Self { value, ..self }
    }

    fn named(name: &'v str, value: &'v Value) -> (&'v str, Option<&'v str>, Self) {
        let recognised = true;
        (name, Some(name), Self { value, recognised })
    }

    fn entries(
        self,
        entries: &'v [(Value, Value)],
        key: fn(&Value) -> &Value,
    ) -> impl de::MapAccess<'static, Error = Mismatch> {
        let entry = move |(name, value): &'v _| (self.at(key(name)), None, self.at(value));
        Entries(entries.iter().map(entry), None)
    }
}

impl Deserializer<'static> for Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::Unit | Value::Blank => visitor.visit_unit(),
            &Value::Bool(flag) => visitor.visit_bool(flag),
            &Value::Unsigned(number) => match number.try_into() {
                Ok(number) => visitor.visit_u64(number),
                Err(_) => visitor.visit_u128(number),
            },
            &Value::Negative(number) => match number.try_into() {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_i128(number),
            },
            &Value::Float(number) => visitor.visit_f64(number),
            &Value::Char(letter) => visitor.visit_char(letter),
            Value::String(text) | Value::Variant(text, None) => visitor.visit_str(text),
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::Option(None) => visitor.visit_none(),
            Value::Option(Some(inner)) => visitor.visit_some(self.at(inner)),
            Value::Newtype(inner) => visitor.visit_newtype_struct(self.at(inner)),
            Value::Seq(items) => SeqDeserializer::new(items.iter().map(|item| self.at(item)))
                .deserialize_any(visitor),
            Value::Map(entries) => visitor.visit_map(self.entries(entries, Value::as_key)),
            Value::Struct(fields) => {
                let fields = fields.iter().map(|(name, value)| Self::named(name, value));
                visitor.visit_map(Entries(fields, None))
            }
            Value::Variant(name, Some(inner)) => {
                visitor.visit_map(Entries([Self::named(name, inner)].into_iter(), None))
            }
        }
    }

    fn deserialize_map<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::Map(entries) => visitor.visit_map(self.entries(entries, |key| key)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'static>>(
        self,
        _: &str,
        wanted: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let is_wanted = |name: &String| wanted.contains(&name.as_str());
        let shares_a_field = match self.value {
            Value::Struct(fields) => fields.iter().any(|(name, _)| is_wanted(name)),
            Value::Map(entries) if entries.is_empty() => true,
            Value::Map(entries) => (entries.iter())
                .any(|(key, _)| matches!(key, Value::String(name) if is_wanted(name))),
            // Serde would fill the fields from a list, in order.
            _ => {
                return Err(Mismatch::custom(format_args!(
                    "expected {}",
                    &visitor as &dyn de::Expected
                )));
            }
        };
        if shares_a_field || self.recognised || wanted.is_empty() {
            self.deserialize_any(visitor)
        } else {
            Err(Mismatch::NoSharedField)
        }
    }

    fn deserialize_enum<V: Visitor<'static>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::String(name) | Value::Variant(name, None) => {
                visitor.visit_enum(name.as_str().into_deserializer())
            }
            Value::Variant(name, Some(inner)) => {
                let variant = Entries([Self::named(name, inner)].into_iter(), None);
                visitor.visit_enum(MapAccessDeserializer::new(variant))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_identifier<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.at(self.value.as_key()).deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'static>>(
        self,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'static>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct
    }
}

impl IntoDeserializer<'static, Mismatch> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Each entry's key, its name for errors if it has one, and its value; then the entry being read.
struct Entries<'v, I>(I, Option<(Option<&'v str>, Reader<'v>)>);

impl<'v, K, I> de::MapAccess<'static> for Entries<'v, I>
where
    K: IntoDeserializer<'static, Mismatch>,
    I: Iterator<Item = (K, Option<&'v str>, Reader<'v>)>,
{
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'static>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some((key, name, value)) = self.0.next() else {
            return Ok(None);
        };
        self.1 = Some((name, value));
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'static>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, Mismatch> {
        let entry = self.1.take();
        let (name, value) = entry.ok_or_else(|| Mismatch::custom("a value has no key"))?;
        let read = match value.value {
            Value::Blank => seed.deserialize(Blank::new()),
            _ => seed.deserialize(value),
        };
        read.map_err(|error| match name {
            Some(name) => Mismatch::In(name.into(), error.into()),
            None => error,
        })
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSharedField => "the saved struct has none of this type's fields",
            Self::Missing(name) => return write!(f, "missing field `{name}`"),
            Self::Length(found, wanted) => {
                return write!(f, "invalid length {found}, expected {wanted}");
            }
            Self::In(name, inner) => return write!(f, "in `{name}`: {inner}"),
            Self::Other(reason) => reason,
        })
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: Display>(reason: T) -> Self {
        Self::Other(reason.to_string())
    }

    fn invalid_length(found: usize, wanted: &dyn de::Expected) -> Self {
        Self::Length(found, wanted.to_string())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::Missing(name)
    }
}
