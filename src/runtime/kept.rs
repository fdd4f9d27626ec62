//! What `keep_state` moves to a new build, as text: the state, and the part of `Ctx` that goes on.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::ctx::World;
use super::state::Packed;
use crate::input::TextRequest;
use crate::math::Rng;
use crate::storage::notation::{carry, parse, to_text};

#[derive(Serialize, Deserialize)]
struct KeptWorld {
    ticks: u64,
    tick_rate: u32,
    rng: Rng,
    /// `None` if it is the setting, which may have been edited.
    title: Option<String>,
    cursor: bool,
    locks_mouse: bool,
    takes_text: bool,
}

pub(crate) fn pack<S: Serialize>(state: &S, world: &World, settings: &Settings) -> Result<Packed> {
    Ok((to_text(state, usize::MAX)?, pack_world(world, settings)?))
}

pub(crate) fn unpack<S: Serialize + DeserializeOwned>(
    state: &mut S,
    world: &mut World,
    (old_state, old_world): &Packed,
) -> Result<Vec<String>> {
    unpack_world(world, old_world)?;
    carry(state, old_state)
}

fn pack_world(world: &World, settings: &Settings) -> Result<String> {
    let kept = KeptWorld {
        ticks: world.clock.ticks,
        tick_rate: settings.tick_rate,
        rng: world.rng.clone(),
        title: Some(world.window.title.clone()).filter(|title| *title != settings.title),
        cursor: world.window.cursor,
        locks_mouse: world.locks_mouse,
        takes_text: world.takes_text.as_ref().is_some_and(|text| !text.unsure),
    };
    to_text(&kept, usize::MAX)
}

fn unpack_world(world: &mut World, text: &str) -> Result<()> {
    let kept: KeptWorld = parse(text)?.read()?;
    world.clock.set(kept.ticks, kept.tick_rate);
    (world.rng, world.locks_mouse) = (kept.rng, kept.locks_mouse);
    world.window.cursor = kept.cursor;
    if let Some(title) = kept.title {
        world.window.title = title;
    }
    if kept.takes_text {
        world.takes_text = Some(TextRequest::default());
    }
    Ok(())
}
