#!/usr/bin/env bash
# Times whole programs in crates of their own, as a user has them, in a real window.
# It needs Xvfb, GNU time and, for macroquad, Mesa: apt install xvfb time libgl1 libgl1-mesa-dri libxi6 libxkbcommon0
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
cd "$work"
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1920x1200x24 3>display 2>/dev/null &
server=$!
trap 'kill $server; rm -rf "$work"' EXIT
until [ -s display ]; do sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY
unset CARGO_TARGET_DIR WAYLAND_DISPLAY

crate() {
    mkdir -p "$1/src" "$1/examples"
    printf '[package]\nname = "%s"\nedition = "2024"\n[dependencies]\n%s\n' "$1" "$2" >"$1/Cargo.toml"
}
crate ours "onframe = { path = '$repo' }"
cp "$repo/examples/hello.rs" ours/src/main.rs
cp "$repo/examples/breakout.rs" "$repo/benches/window.rs" ours/examples/
crate theirs 'macroquad = "0.4"'
echo 'fn main() {}' >theirs/src/main.rs
cat >theirs/examples/sprites.rs <<'END'
use macroquad::{prelude::*, rand::gen_range};
fn settings() -> Conf {
    let mut conf = Conf { window_width: 800, window_height: 450, ..Default::default() };
    conf.platform.swap_interval = Some(0);
    conf
}
#[macroquad::main(settings)]
async fn main() {
    let count = std::env::args().nth(1).unwrap().parse().unwrap();
    let inside = |i: u32| vec2((i % 32) as f32 - 15.5, (i / 32) as f32 - 15.5).length() < 16.0;
    let pixels: Vec<u8> = (0..1024).flat_map(|i| [255, 127, 80, 255 * inside(i) as u8]).collect();
    let disc = Texture2D::from_rgba8(32, 32, &pixels);
    disc.set_filter(FilterMode::Nearest);
    let point = |most: Vec2| most * vec2(gen_range(0.0, 1.0), gen_range(0.0, 1.0));
    let mut sprites: Vec<_> = (0..count).map(|_| (point(vec2(768.0, 418.0)), point(Vec2::splat(4.0)))).collect();
    next_frame().await;
    let (start, mut frames) = (get_time(), 0.0);
    while get_time() < start + 2.0 {
        for (pos, velocity) in &mut sprites {
            *pos = (*pos + *velocity) % vec2(768.0, 418.0);
            draw_texture(&disc, pos.x, pos.y, WHITE);
        }
        next_frame().await;
        frames += 1.0;
    }
    println!("{:.2} ms", (get_time() - start) * 1e3 / frames);
}
END

# Runs a program for ten seconds, and counts the frames in its recording.
ten_seconds() {
    ONFRAME_RECORD=run /usr/bin/time -f '%U %S %M' -o used timeout --preserve-status -s INT 10 "$2"
    awk -v what="$1" -v frames="$(grep -cE '^(\.|frame)' run)" \
        '{ printf "%s: %d frames in 10 s, %.1f%% of a core, %.1f MB\n", what, frames, ($1 + $2) * 10, $3 / 1000 }' used
}
(cd ours && cargo build -q --examples && cargo build -q --release --bins --examples)
ten_seconds "hello, unoptimised" ours/target/debug/ours
ten_seconds "breakout, unoptimised" ours/target/debug/examples/breakout
ten_seconds "hello, release" ours/target/release/ours
echo "pace, release: $(ours/target/release/examples/window 10 800 450 1 60)"
for profile in release debug; do
    for size in "1920 1080 1" "320 180 6"; do
        echo "no frame limit, $profile, $size: $(ours/target/$profile/examples/window 2 $size 0 | cut -d, -f1,4)"
    done
done

(cd theirs && cargo build -q --release --examples)
for count in 1000 10000 100000; do
    ours=$(ours/target/release/examples/window 2 800 450 1 0 $count | grep -oP '\(\K[^)]*')
    echo "$count sprites: ours $ours; macroquad on a software GL $(theirs/target/release/examples/sprites $count)"
done
