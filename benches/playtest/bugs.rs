//! The planted bugs. Each game has five, and `bug(n)` in its source turns on the one numbered `n`.

/// What it takes to meet a bug, the fewest presses that do where that is known, and whether it was
/// kept from the search until that was finished. A click, a drag and a typed letter are a press each.
pub type Bug = (&'static str, Option<usize>, bool);

#[rustfmt::skip]
pub const GAMES: [(&str, [Bug; 5]); 6] = [
    ("cave", [
        ("fall into a pit", Some(1), true),
        ("take three coins", None, false),
        ("die with the key", None, false),
        ("reach the flag (hang)", None, true),
        ("reach the flag with every coin", None, false),
    ]),
    ("snake", [
        ("a key that only a hook knows", Some(1), false),
        ("leave by one corner", Some(3), true),
        ("bite a long tail", None, false),
        ("eat 12 (hang)", None, false),
        ("eat 25", None, true),
    ]),
    ("crates", [
        ("undo at the start", Some(1), false),
        ("undo into the room before", Some(4), false),
        ("push a crate at another (hang)", None, true),
        ("spoil two placed crates in room 3", None, false),
        ("finish all three rooms", None, false),
    ]),
    ("forge", [
        ("drag an item out of the window", Some(3), false),
        ("buy with every slot full", Some(10), true),
        ("right-click the item being dragged", Some(4), false),
        ("sell a sword, made of 8 ores (hang)", Some(17), true),
        ("merge two relics, made of 32 ores", None, false),
    ]),
    ("raiders", [
        ("use a bomb too many", Some(3), false),
        ("survive until they land", None, false),
        ("be hit as a wave's last enemy dies", None, false),
        ("bomb the boss of wave 4 (hang)", None, false),
        ("beat the boss", None, true),
    ]),
    ("farm", [
        ("type a name that is cut inside a letter", None, true),
        ("sell with a slider at zero", Some(5), false),
        ("play for 12 minutes", Some(2), true),
        ("hold a fair with no grain (hang)", None, false),
        ("build four barns", None, false),
    ]),
];
