#!/usr/bin/env bash
# Times whole frames beside SDL2's window surface, and what an idle window costs.
# It needs: apt install xvfb openbox xdotool libsdl2-dev
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
ours=${FRAMES:-}
if [[ -z $ours ]]; then
    mkdir "$work/src"
    cp frames.rs "$work/src/main.rs"
    printf '[package]\nname = "frames"\nedition = "2024"\n[dependencies]\nonframe.path = "%s"\n' "$PWD/.." >"$work/Cargo.toml"
    cargo build -q --release --manifest-path "$work/Cargo.toml" --target-dir "$work/target"
    ours=$work/target/release/frames
fi
# shellcheck disable=SC2046
cc -O2 frames.c -o "$work/sdl" $(sdl2-config --cflags --libs)

Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 3840x2160x24 3>"$work/display" 2>/dev/null &
server=$!
trap 'kill $server; rm -rf "$work"' EXIT
until [ -s "$work/display" ]; do sleep 0.1; done
DISPLAY=:$(cat "$work/display")
export DISPLAY
unset WAYLAND_DISPLAY CARGO_MANIFEST_DIR

best() { for _ in 1 2 3; do "$@" 1 0; done | sort -n | head -1; }
for size in "1920 1080" "3840 2160"; do
    for scene in flash ball; do
        # shellcheck disable=SC2086
        awk -v what="$size, $scene" -v ours="$(best "$ours" $size $scene)" -v sdl="$(best "$work/sdl" $size $scene)" \
            'BEGIN { printf "%s: %s ms, SDL2 %s ms, %.2fx\n", what, ours, sdl, sdl / ours }'
    done
done

# The share of a core that the program takes at 60 frames a second, after `action` on its window.
share() {
    "$ours" "$1" "$2" "$3" 7 60 >/dev/null &
    local program=$! before
    sleep 1
    xdotool getactivewindow "$4" >/dev/null
    spent() { cat /proc/$program/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'; }
    before=$(spent)
    sleep 5
    awk -v what="$1 $2, $3${5:-}" -v spent=$(($(spent) - before)) 'BEGIN { printf "%s: %.2f%% of a core\n", what, spent / 5e7 }'
    wait $program
}
openbox 2>/dev/null &
sleep 1
for size in "800 450" "3200 1800"; do
    # shellcheck disable=SC2086
    {
        share $size ball getwindowname
        share $size still getwindowname
        share $size flash windowminimize ", minimised"
    }
done
