//! How long `Playtest` takes to win the examples.

use std::time::Instant;

use onframe::prelude::*;

#[path = "../../examples/breakout.rs"]
#[allow(dead_code)]
mod breakout;
#[path = "../../examples/platformer.rs"]
#[allow(dead_code)]
mod platformer;

/// Each whole `run`, with its shrinking and confirming, for five seeds.
pub fn measure() {
    for seed in 0..5 {
        let fox = || Playtest::new(platformer::app).seed(seed);
        time("win platformer", fox().reach("goal", |fox| fox.won));
        let coins = fox().explore(|fox| (fox.score, (fox.body.pos / 16.0).as_ivec2()));
        time("all its coins", coins.reach("goal", |fox| fox.score == 14));
        let bricks = Playtest::new(breakout::app)
            .seed(seed)
            .explore(|game| game.score);
        time(
            "clear breakout",
            bricks.reach("goal", |game| game.bricks.is_empty()),
        );
    }
}

fn time<S: Clone>(name: &str, playtest: Playtest<S>) {
    let start = Instant::now();
    let result = playtest
        .frames(10_000_000)
        .run()
        .map_or("not reached".into(), |report| {
            let told = report.to_string();
            let input = told
                .split("input (")
                .nth(1)
                .and_then(|rest| rest.split(')').next());
            format!(
                "{} frames searched, {}",
                report.frames(),
                input.unwrap_or_default()
            )
        });
    println!(
        "{name:15} {:4.1} s, {result}",
        start.elapsed().as_secs_f32()
    );
}
