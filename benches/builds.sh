#!/usr/bin/env bash
# Times the first build of `hello`, and a rebuild, in CPU seconds, beside macroquad's. It needs GNU time,
# and for `full`: apt install libasound2-dev libudev-dev pkg-config
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CARGO_TARGET_DIR

cp "$repo/examples/hello.rs" ours.rs
cat >theirs.rs <<'END'
use macroquad::prelude::*;
#[macroquad::main("hello")]
async fn main() {
    let mut x = 0.0;
    loop {
        x = (x + 2.0) % 800.0;
        draw_circle(x, 225.0, 20.0, GOLD);
        next_frame().await
    }
}
END
ours=$(sed -n '/^\[profile/,/^```/p' "$repo/README.md" | sed '$d')
theirs=$'[profile.dev.package."*"]\nopt-level = 3'

cpu_seconds() { /usr/bin/time -o used -f '%U %S' cargo build -q && awk '{ print $1 + $2 }' used; }

# build WHAT SOURCE DEPENDENCY PROFILE
build() (
    cd "$(mktemp -dp .)"
    mkdir src
    cp "../$2" src/main.rs
    printf '[package]\nname = "hello"\nedition = "2024"\n[dependencies]\n%s\n%s\n' "$3" "$4" >Cargo.toml
    cargo fetch -q
    first=$(cpu_seconds)
    again=$(for speed in 3 4 5; do sed -i -E "s/x \+ [0-9]\.0/x + $speed.0/" src/main.rs; cpu_seconds; done | sort -n | head -1)
    echo "$1: $first at first, $again after an edit"
)

build "onframe, the README's profile" ours.rs "onframe = { path = '$repo' }" "$ours"
build "macroquad, its recommended profile" theirs.rs 'macroquad = "0.4"' "$theirs"
build "onframe, no profile" ours.rs "onframe = { path = '$repo' }" ""
build "macroquad, no profile" theirs.rs 'macroquad = "0.4"' ""
build "onframe with full, the README's profile" ours.rs "onframe = { path = '$repo', features = ['full'] }" "$ours"
