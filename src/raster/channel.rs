//! Any number as a colour's channel, in a way that works in constants too.
//!
//! A `const fn` cannot call a trait's method, but it can read a trait's constant. So each number
//! type has one that proves which type it is.

use typewit::TypeEq;

/// Any of Rust's number types, as red, green, blue or alpha: rounded, and kept from 0 to 255.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number",
    label = "expected a number from 0 to 255",
    note = "a reference to a number needs a `*` before it"
)]
pub trait Channel: Copy {
    #[doc(hidden)]
    const KIND: Kind<Self>;
}

macro_rules! channels {
    ($($($number:ident)+: |$value:ident| $byte:expr;)+) => {
        #[expect(non_camel_case_types, reason = "each is named after its type")]
        pub enum Kind<T> {
            $($($number(TypeEq<T, $number>),)+)+
        }

        $($(impl Channel for $number {
            const KIND: Kind<Self> = Kind::$number(TypeEq::NEW);
        })+)+

        #[inline(always)]
        pub(super) const fn to_byte<T: Channel>(value: T) -> u8 {
            // The `const` test leaves one branch in an unoptimised build too.
            $($(if const { matches!(T::KIND, Kind::$number(_)) } {
                if let Kind::$number(same) = T::KIND {
                    let $value = same.to_right(value);
                    return $byte;
                }
            })+)+
            unreachable!()
        }
    };
}

channels! {
    u8: |value| value;
    i8: |value| if value < 0 { 0 } else { value as u8 };
    u16 u32 u64 u128 usize: |value| if value > 255 { 255 } else { value as u8 };
    i16 i32 i64 i128 isize: |value| if value < 0 { 0 } else if value > 255 { 255 } else { value as u8 };
    f32 f64: |value| (value + 0.5) as u8;
}
