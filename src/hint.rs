//! Advice for someone who has probably made a slip. The dev tools show it, and nothing else does.

use std::cell::RefCell;
use std::fmt::Arguments;
use std::panic::Location;

thread_local! {
    /// Each place that has given its hint, and the text until it is taken.
    static GIVEN: RefCell<Vec<(&'static Location<'static>, Option<String>)>> =
        const { RefCell::new(Vec::new()) };
}

/// Gives `advice` the first time that this line is reached; later it is not even formatted.
#[cold]
#[track_caller]
pub(crate) fn once(advice: Arguments<'_>) {
    let place = Location::caller();
    if GIVEN.with_borrow(|given| given.iter().all(|(other, _)| *other != place)) {
        let advice = advice.to_string();
        GIVEN.with_borrow_mut(|given| given.push((place, Some(advice))));
    }
}

/// The oldest hint of this thread that has not been taken yet.
pub(crate) fn take() -> Option<String> {
    GIVEN.with_borrow_mut(|given| given.iter_mut().find_map(|(_, advice)| advice.take()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_gives_one_hint_however_often_it_is_reached() {
        let slip = |turn: u32| {
            once(format_args!("first {turn}"));
            once(format_args!("second {turn}"));
        };
        (0..3).for_each(slip);
        let hints: Vec<_> = std::iter::from_fn(take).collect();
        assert_eq!(hints, ["first 0", "second 0"]);
        slip(3);
        assert_eq!(take(), None);
    }
}
