//! A value of no particular type.

/// The most brackets around any part of a value. It keeps recursion within the stack.
pub(super) const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Unit,
    Bool(bool),
    Unsigned(u128),
    Negative(i128),
    Float(f64),
    Char(char),
    String(String),
    Bytes(Vec<u8>),
    Option(Option<Box<Value>>),
    Newtype(Box<Value>),
    /// A list or a tuple.
    Seq(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Struct(Vec<(String, Value)>),
    /// An enum's variant, and what it holds: one value, a `Seq` or a `Struct`.
    Variant(String, Option<Box<Value>>),
    /// In place of a field that was never written: the plainest value of its type.
    Blank,
}

impl Value {
    /// A struct's field, or what a variant holds, by its name.
    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Struct(fields) => fields.iter().find(|field| field.0 == name).map(|it| &it.1),
            Self::Variant(variant, inner) if variant == name => inner.as_deref(),
            _ => None,
        }
    }

    pub fn into_field(self, name: &str) -> Option<Self> {
        let Self::Struct(fields) = self else {
            return None;
        };
        let field = fields.into_iter().find(|(field, _)| field == name);
        field.map(|(_, value)| value)
    }

    /// Puts every map's entries in one order, whichever they were written in.
    pub fn sort_maps(&mut self) {
        match self {
            Self::Option(Some(inner)) | Self::Newtype(inner) | Self::Variant(_, Some(inner)) => {
                inner.sort_maps();
            }
            Self::Seq(items) => items.iter_mut().for_each(Self::sort_maps),
            Self::Struct(fields) => fields.iter_mut().for_each(|(_, value)| value.sort_maps()),
            Self::Map(entries) => {
                entries.iter_mut().for_each(|(_, value)| value.sort_maps());
                entries.sort_by_cached_key(|(key, _)| format!("{key:?}"));
            }
            _ => {}
        }
    }
}
