#!/usr/bin/env bash
# Times live coding on an example, in a crate of its own with the README's profile and a real window.
# It needs Linux, Xvfb and xdotool. WORK names a folder in which to keep the build between runs.
#
#   benches/live.sh swap EXAMPLE [SECONDS]   from a save to the new picture, after playing that long
#   benches/live.sh keep EXAMPLE [SECONDS]   the same with keep_state
#   benches/live.sh catch-up EXAMPLE         replaying ten minutes
#   benches/live.sh edits EXAMPLE [COUNT]    edits in a row, with errors and panics among them
#   benches/live.sh load EXAMPLE             CPU time while nothing is edited, plain and live
set -euo pipefail
export LC_NUMERIC=C
repo=$(cd "$(dirname "$0")/.." && pwd)
task=$1 example=$2
work=${WORK:-$(mktemp -d)}
mkdir -p "$work/examples"
cd "$work"
rm -f display
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1920x1200x24 3>display 2>/dev/null &
server=$! game=
trap 'stop; kill $server; [ -n "${WORK:-}" ] || rm -rf "$work"' EXIT
until [ -s display ]; do sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY XDG_DATA_HOME=$work/saves RUST_BACKTRACE=0
unset CARGO_TARGET_DIR WAYLAND_DISPLAY

cat >Cargo.toml <<END
[package]
name = "bench"
edition = "2024"
[workspace]
[dependencies]
onframe = { path = '$repo', features = ["save", "tiled"] }
serde = "1"
$(sed -n '/^\[profile/,/^```/p' "$repo/README.md" | sed '$d')
END
cp "$repo/Cargo.lock" .
cp -r "$repo/examples/assets" "$repo/examples/fonts" examples/
cp -r "$repo/examples/$example"* examples/
main=examples/$example.rs
[ -f "$main" ] || main=examples/$example/main.rs
if [ "$task" = keep ]; then
    for file in $(find examples/"$example"* -name '*.rs'); do
        awk '/^(pub )?(struct|enum) / && last !~ /Serialize/ {
            print "#[derive(serde::Serialize, serde::Deserialize)]" } { print; last = $0 }' "$file" >derived
        mv derived "$file"
    done
    sed -i 's/\.build()/.keep_state().build()/' "$main"
fi
# The edit is to the body of a render hook: its mark has another colour.
mark='.on_render(|_, canvas| canvas.fill_rect((0, 0), (2, 2), Color::hex(0 /* edit */)))'
sed -i "s#\.build()#$mark.build()#" "$main"
edit() { sed -i -E "s#hex\(.* /\* edit#hex($1 /* edit#" "$main"; }
cargo build --quiet --example "$example"

start() {
    ONFRAME_LIVE=$1 cargo run --quiet --example "$example" >log 2>&1 &
    game=$!
    until window=$(xdotool search --onlyvisible --name . 2>/dev/null); do sleep 0.1; done
    xdotool windowfocus "$window"
    sleep 1
}
stop() { [ -z "$game" ] || { kill "$game" && wait "$game" || true; }; game=; }
# Sets `kids` to the children of the window's process: a game, and a build or the next game.
look() { read -ra kids <"/proc/$game/task/$game/children" || true; }
exec 4<> <(:)
until_kids() { until look && eval "$1"; do read -rt 0.002 -u 4 || true; done; }
# Up and Down are left out: in a menu they would find "quit".
play() {
    local keys=(Left Right space Return) end=$((SECONDS + $1)) key
    while ((SECONDS < end)); do
        key=${keys[RANDOM % 4]}
        xdotool keydown "$key" sleep 0.5 keyup "$key"
    done
}
median() { sort -n | awk '{ all[NR] = $1 } END { printf "%.0f", all[int((NR + 1) / 2)] }'; }
micros() { printf -v "$1" %s "${EPOCHREALTIME/./}"; }

# The old game is killed just before the new picture is shown.
time_a_swap() {
    look
    local old=${kids[0]} saved began built shown
    edit "$1"
    micros saved
    until_kids '((${#kids[@]} > 1))'
    local cargo=${kids[1]}
    micros began
    until_kids '[[ " ${kids[*]} " != *" $cargo "* ]]'
    micros built
    until_kids '[[ " ${kids[*]} " != *" $old "* ]]'
    micros shown
    echo "$(((shown - saved) / 1000)) $(((built - began) / 1000))"
}

# The nanoseconds that all threads of the game's processes have run.
cpu() {
    look
    for process in "$game" "${kids[@]}"; do cat /proc/"$process"/task/*/schedstat; done |
        awk '{ sum += $1 } END { printf "%.0f", sum }'
}

case $task in
swap | keep)
    start 1
    play "${3:-2}"
    for number in $(seq 9); do time_a_swap "$number" && sleep 0.3; done >timings
    echo "$example: $(cut -d' ' -f1 timings | median) ms from save to picture," \
        "$(awk '{ print $1 - $2 }' timings | median) ms more than the build (medians of 9)"
    ;;
catch-up)
    rm -f run.replay
    run() { ONFRAME_HEADLESS=$1 ONFRAME_RESUME=run.replay cargo run --quiet --example "$example" 2>log; }
    run 1
    awk 'BEGIN { split("Left Right Space Enter", keys); srand(1)
        for (spell = 0; spell < 1200; spell++) {
            key = keys[spell < 2 ? 4 - spell : 1 + int(rand() * 4)]
            print "key " key " down"; for (i = 0; i < 30; i++) print "."; print "key " key " up" } }' >>run.replay
    # The first time gives it checks, as a real run has.
    run 0
    TIMEFORMAT="$example: %R s to catch up on ten minutes, %U s of CPU"
    export CARGO_MANIFEST_DIR=$work ONFRAME_HEADLESS=0 ONFRAME_RESUME=run.replay
    time "target/debug/examples/$example"
    ;;
edits)
    start 1
    for number in $(seq "${3:-200}"); do
        look
        old=${kids[0]}
        case $((number % 10)) in
        3) edit "$number +" ;;
        7) edit "[0][std::hint::black_box($number)]" ;;
        *) edit "$number" ;;
        esac
        until_kids '((${#kids[@]} > 1))'
        case $((number % 10)) in
        3) until_kids '((${#kids[@]} == 1))' ;;
        7) until grep -q "index is $number" log; do sleep 0.02; done && until_kids '((${#kids[@]} == 1))' ;;
        *) until_kids '[[ " ${kids[*]} " != *" $old "* ]]' ;;
        esac
        ((number % 50 && number != 10)) || echo "edit $number: the window's process has" \
            "$(awk '/VmRSS/ { print $2 }' "/proc/$game/status") kB, $(ls "/proc/$game/fd" | wc -l) files," \
            "$(ls "/proc/$game/task" | wc -l) threads and ${#kids[@]} child"
    done
    [ "$(xdotool search --onlyvisible --name .)" = "$window" ] && echo "the window is the same one"
    stop
    echo "$(find /proc/[0-9]*/exe -lname "$work/target/*" 2>/dev/null | wc -l) processes are left"
    ;;
load)
    for live in 0 1; do
        start $live
        xdotool key space sleep 0.2 key space
        before=$(cpu)
        sleep 10
        echo "$example, ONFRAME_LIVE=$live: $(awk "BEGIN { printf \"%.2f\", ($(cpu) - $before) / 1e8 }")% of a core"
        stop
    done
    ;;
esac
