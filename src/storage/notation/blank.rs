//! The plainest value of any type: zero, false, empty, or the first variant.

use std::iter::repeat_n;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, Visitor};

/// It holds how much deeper it may go, since a first variant can hold its own type.
pub(super) struct Blank<E>(u8, PhantomData<E>);

impl<E: Error> Blank<E> {
    pub fn new() -> Self {
        Self(16, PhantomData)
    }

    fn parts(&self, count: usize) -> Result<impl Iterator<Item = Self> + use<E>, E> {
        let depth = self.0.checked_sub(1);
        let depth = depth.ok_or_else(|| E::custom("it has no blank value"))?;
        Ok(repeat_n(depth, count).map(|depth| Self(depth, PhantomData)))
    }
}

macro_rules! blanks {
    ($($method:ident($($ignored:ty),*) $visit:ident($($value:expr)?);)*) => {$(
        fn $method<V: Visitor<'static>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, E> {
            visitor.$visit($($value)?)
        }
    )*};
}

impl<E: Error> Deserializer<'static> for Blank<E> {
    type Error = E;

    blanks! {
        deserialize_any() visit_u64(0);
        deserialize_bool() visit_bool(false);
        deserialize_char() visit_char(' ');
        deserialize_str() visit_str("");
        deserialize_string() visit_str("");
        deserialize_bytes() visit_bytes(&[]);
        deserialize_byte_buf() visit_bytes(&[]);
        deserialize_option() visit_none();
        deserialize_unit() visit_unit();
        deserialize_unit_struct(&str) visit_unit();
        deserialize_seq() visit_seq(SeqDeserializer::new([(); 0].into_iter()));
        deserialize_map() visit_map(MapDeserializer::new([((), ()); 0].into_iter()));
    }

    fn deserialize_newtype_struct<V: Visitor<'static>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'static>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_seq(SeqDeserializer::new(self.parts(count)?))
    }

    fn deserialize_tuple_struct<V: Visitor<'static>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, E> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'static>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, E> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'static>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, E> {
        let first = variants.iter().copied().zip(self.parts(1)?);
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(first)))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'static>>
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 identifier ignored_any
    }
}

impl<E: Error> IntoDeserializer<'static, E> for Blank<E> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
