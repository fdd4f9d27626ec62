//! Makes the Rust in the README and under `docs` into doc tests.

macro_rules! pages {
    ($($(#[$feature:meta])? $name:ident $path:literal)*) => {$(
        $(#[$feature])?
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme "../README.md"
    tutorial "../docs/tutorial.md"
    #[cfg(all(feature = "save", feature = "ttf"))]
    cheatsheet "../docs/cheatsheet.md"
    errors "../docs/errors.md"
    architecture "../docs/architecture.md"
    assets "../docs/assets.md"
    dev_tools "../docs/dev-tools.md"
    drawing "../docs/drawing.md"
    input "../docs/input.md"
    gamepads "../docs/gamepads.md"
    performance "../docs/performance.md"
    #[cfg(feature = "save")]
    live "../docs/live.md"
    the_loop "../docs/loop.md"
    #[cfg(feature = "tiled")]
    maps "../docs/maps.md"
    widgets "../docs/widgets.md"
    recipes "../docs/recipes.md"
    coming_from "../docs/coming-from.md"
    movement "../docs/movement.md"
    platforms "../docs/platforms.md"
    replay "../docs/replay.md"
    #[cfg(feature = "save")]
    saves "../docs/saves.md"
    sound "../docs/sound.md"
    testing "../docs/testing.md"
    playtest "../docs/playtest.md"
    web "../docs/web.md"
    #[cfg(feature = "ttf")]
    text "../docs/text.md"
}
