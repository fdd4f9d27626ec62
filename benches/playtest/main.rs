//! How many planted bugs `ONFRAME_PLAYTEST` finds, how soon, and how far it shrinks them.
//!
//! `cargo bench --features tiled --bench playtest -- [SECONDS] [GAME | GAME-N | tuned | unseen]..`,
//! or `-- goals` to time winning the examples, or `-- memory MEGABYTES TEXTS FRAMES`.

mod bugs;
mod cave;
mod crates;
mod farm;
mod forge;
mod goals;
mod memory;
mod raiders;
mod snake;

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use onframe::prelude::*;

/// Makes this program one of the games, with one bug: `snake-3`.
const PLANTED: &str = "PLANTED_BUG";

fn bug(number: u8) -> bool {
    static ON: LazyLock<Option<u8>> =
        LazyLock::new(|| env::var(PLANTED).ok()?.split_once('-')?.1.parse().ok());
    *ON == Some(number)
}

fn play(game: &str) -> Result<()> {
    match game.split('-').next() {
        Some("cave") => cave::app().build().run(),
        Some("snake") => snake::app().build().run(),
        Some("crates") => crates::app().build().run(),
        Some("forge") => forge::app().build().run(),
        Some("raiders") => raiders::app().build().run(),
        Some("farm") => farm::app().build().run(),
        _ => anyhow::bail!("{PLANTED} is {game:?}, which is no game"),
    }
}

/// The seconds of play before the first finding, and its presses. The rest of the run is cut off.
fn first_finding(name: &str, seconds: u32) -> Result<Option<(f32, usize)>> {
    let mut playtest = Command::new(env::current_exe()?)
        .env(PLANTED, name)
        .env("ONFRAME_PLAYTEST", seconds.to_string())
        .stderr(Stdio::piped())
        .spawn()?;
    let lines = BufReader::new(playtest.stderr.take().expect("it is piped")).lines();
    let number_after = |line: &str, words: &str| -> Option<f32> {
        line.split_once(words)?.1.split(' ').next()?.parse().ok()
    };
    let (mut found, mut presses) = (None, None);
    for line in lines.map_while(|line| line.ok()) {
        found = found.or(number_after(&line, "found after "));
        presses = number_after(&line, "input (");
        if presses.is_some() {
            break;
        }
    }
    playtest.kill()?;
    playtest.wait()?;
    Ok(found.zip(presses.map(|presses| presses as usize)))
}

fn main() -> Result<()> {
    if let Ok(game) = env::var(PLANTED) {
        return play(&game);
    }
    let mut words: Vec<_> = env::args().skip(1).filter(|w| w != "--bench").collect();
    if words == ["goals"] {
        goals::measure();
        return Ok(());
    }
    if let [mode, ballast, texts, frames] = &words[..]
        && mode == "memory"
    {
        return memory::measure(ballast.parse()?, texts.parse()?, frames.parse()?);
    }
    let seconds = words.iter().find_map(|word| word.parse().ok());
    words.retain(|word| word.parse::<u32>().is_err());
    let mut tally = [("tuned", 0, 0), ("unseen", 0, 0)];
    for (game, bugs) in bugs::GAMES {
        for (number, (needs, fewest, unseen)) in bugs.into_iter().enumerate() {
            let (name, (set, found, tried)) =
                (format!("{game}-{number}"), &mut tally[unseen as usize]);
            if !words.is_empty()
                && !words
                    .iter()
                    .any(|word| [game, &name, set].contains(&&**word))
            {
                continue;
            }
            let finding = first_finding(&name, seconds.unwrap_or(60))?;
            (*found, *tried) = (*found + u32::from(finding.is_some()), *tried + 1);
            let result = finding.map_or("not found".into(), |(seconds, presses)| {
                let fewest = fewest.map_or(String::new(), |n| format!(", fewest {n}"));
                format!("{seconds:4.1} s, {presses} presses{fewest}")
            });
            println!("{name:10} {set:7} {needs:42} {result}");
        }
    }
    for (set, found, tried) in tally {
        println!("{set}: {found} of {tried} found");
    }
    Ok(())
}
