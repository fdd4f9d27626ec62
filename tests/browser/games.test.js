// Whole games, played as a person would play them and judged by their screenshots.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { open, Picture, site, sleep, test, until } from "./harness.js";

const [GOLD, WHITE] = [0xffd700, 0xffffff];
const portable = (name) => readFileSync(new URL(`../core/portable/${name}`, import.meta.url));

// Waits for a screenshot that passes `check`.
const see = (game, what, check) =>
  until(what, async () => {
    const picture = await game.picture(what);
    return check(picture) && picture;
  });

for (const name of readdirSync(join(site, "examples"))) {
  test(`the example ${name} runs unchanged`, async (t) => {
    const game = await open(t, `examples/${name}`);
    await until("a canvas", () => game.read(`!!document.querySelector("canvas")`));
    await see(game, name, (picture) => new Set(new Uint32Array(new Uint8Array(picture.data).buffer)).size > 1);
    await game.page.mouse.click(400, 225);
    await game.press("Space");
    await sleep(300);
    assert.deepEqual(game.errors, []);
  });
}

test("breakout is under 300 KB gzipped", (t) => {
  const folder = join(site, "breakout");
  const sizes = readdirSync(folder).map((file) => gzipSync(readFileSync(join(folder, file))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes`);
  assert(bytes < 300_000);
});

const NIGHT = 0x12141f;
const paddle = (picture) => picture.find(WHITE, [0, 416, 800, 8]).x;
const headline = (picture) => picture.find(WHITE, [0, 220, 800, 80]).count > 1000;
// The gaps between bricks, and one brick more.
const brickIsGone = (picture) => picture.find(NIGHT, [18, 48, 764, 128]).count > 764 * 128 - 71.5 * 60 * 18;

test("breakout is played by keys, in a frame on another site", async (t) => {
  const game = await open(t, "breakout", { framed: true });
  const { keyboard } = game.page;
  assert(!brickIsGone(await see(game, "breakout title", headline)));
  await game.frame.focus("#onframe-stage");
  await game.press("Space");
  await see(game, "breakout start", (picture) => !headline(picture));
  await keyboard.down("ArrowLeft");
  await see(game, "breakout left", (picture) => paddle(picture) === 55);
  await keyboard.up("ArrowLeft");
  await keyboard.down("KeyD");
  await see(game, "breakout right", (picture) => paddle(picture) === 745);
  await keyboard.up("KeyD");
  await game.press("Space");
  await see(game, "breakout by keys", brickIsGone);
  assert.equal(await game.read("scrollY"), 0);
  assert.deepEqual(game.errors, []);
});

test("breakout is played by touch", async (t) => {
  const game = await open(t, "breakout", { framed: true, touch: true });
  await see(game, "breakout title", headline);
  await game.page.touchscreen.tap(400, 400);
  await see(game, "breakout start", (picture) => !headline(picture));
  const finger = await game.page.touchscreen.touchStart(400, 400);
  await finger.move(200, 300);
  await see(game, "breakout dragged", (picture) => paddle(picture) === 200);
  await finger.end();
  await game.page.touchscreen.tap(600, 400);
  assert.equal(paddle(await see(game, "breakout by touch", brickIsGone)), 600);
  assert.equal(await game.read("scrollY"), 0);
});

test("snake leaves alone a higher score that another tab has saved", async (t) => {
  const game = await open(t, "examples/snake");
  const banner = (picture) => picture.find(0x00ff7f, [200, 140, 400, 90]).count > 1000;
  await see(game, "snake title", banner);
  await game.read(`localStorage["onframe/snake/best"] = "(onframe_save: 2, value: 900)"`);
  await game.press("Space");
  await until("the game's own save", () => game.read(`localStorage["onframe/snake/best"].includes("\\n")`), 90);
  assert.match(await game.read(`localStorage["onframe/snake/best"]`), /value: 900,/);
});

function timeFrames() {
  const request = requestAnimationFrame;
  window.times = [];
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      // A picture that has not changed is not shown again, so the paddle keeps moving.
      const move = { clientX: 300 + 10 * (times.length % 20), clientY: 400 };
      document.getElementById("onframe-stage")?.dispatchEvent(new PointerEvent("pointermove", move));
      const start = performance.now();
      callback(time);
      times.push([time, performance.now() - start]);
    });
  const put = CanvasRenderingContext2D.prototype.putImageData;
  window.shown = 0;
  CanvasRenderingContext2D.prototype.putImageData = function (...image) {
    shown++;
    put.apply(this, image);
  };
}

// The rate is reported and not judged, since it depends on what else the machine is doing.
test("breakout draws in each frame that the browser offers", async (t) => {
  const game = await open(t, "breakout", { prepare: timeFrames });
  await see(game, "breakout title", headline);
  for (const _ of ["start", "serve"]) await game.page.keyboard.press(" ", { delay: 100 });
  await game.read("times = []; shown = 0");
  await sleep(5000);
  const [times, shown] = await game.read("[times, shown]");
  const work = times.map(([, took]) => took).sort((a, b) => a - b)[times.length >> 1];
  const rate = (1000 * (shown - 1)) / (times.at(-1)[0] - times[0][0]);
  t.diagnostic(`${rate.toFixed(1)} frames a second, and ${work.toFixed(1)} ms of work in the median frame`);
  assert(shown >= times.length - 1);
});

// A 60 Hz display that moves only when `advance` is called, so that each jump is on time.
function steppedDisplay() {
  let frame = 0;
  performance.now = () => (frame * 1000) / 60;
  window.requestAnimationFrame = (callback) => (window.next = callback);
  addEventListener("pointermove", (event) => (window.finger = event.clientY));
  window.advance = (to) => {
    for (; frame < to; frame++) next(performance.now());
  };
}

const FOX = 0xf2803a;
// The frames at which the jump button goes down and up, on the way to the flag.
const JUMPS = [[102, 146], [186, 230], [263, 303], [330, 372], [407, 451], [454, 490], [492, 582]];

for (const device of ["keys", "touch"]) {
  test(`platformer is won by ${device}`, async (t) => {
    const game = await open(t, "examples/platformer", { size: [960, 540], touch: true, prepare: steppedDisplay });
    const { keyboard } = game.page;
    const look = async (frame) => {
      await game.read(`advance(${frame})`);
      return game.picture(`platformer by ${device} at ${frame}`);
    };
    // The browser passes a move on in its own time.
    const slide = async (y) => {
      await game.page.touchscreen.touchMove(900, y);
      await until("the finger to move", () => game.read(`window.finger === ${y}`));
    };
    const banner = (picture) => picture.find(GOLD, [240, 90, 480, 78]).count > 2000;
    await until("the game", () => game.read("!!window.next"));
    await (device === "keys" ? keyboard.down("ArrowRight") : game.page.touchscreen.touchStart(900, 500));
    const [start, running] = [(await look(1)).find(FOX), (await look(40)).find(FOX)];
    assert(running.x > start.x + 150 && Math.abs(running.y - start.y) < 9);

    for (const [down, up] of JUMPS) {
      await game.read(`advance(${down})`);
      await (device === "keys" ? keyboard.down(" ") : slide(40));
      if (down === JUMPS[0][0]) {
        const leaping = await look(down + 15);
        assert(leaping.find(FOX).y < start.y - 60 && !banner(leaping));
      }
      await game.read(`advance(${up})`);
      await (device === "keys" ? keyboard.up(" ") : slide(500));
    }
    assert(banner(await look(600)));
    assert.deepEqual(game.errors, []);
  });
}

test("the starter project plays from a sub-path in a frame, as its executable does", async (t) => {
  const game = await open(t, "starter", { framed: true, size: [320, 180] });
  const executable = new Picture(readFileSync(join(site, "starter.png")));
  await see(game, "starter", (picture) => picture.data.equals(executable.data));
  await game.page.mouse.click(10, 170);
  await game.page.keyboard.down("ArrowRight");
  await see(game, "starter scored", (picture) => picture.at(240, 90) !== GOLD && picture.find(GOLD).count > 0);
  assert.deepEqual(game.errors, []);
});

const missing = () => assert.fail("missing");
for (const [fault, ending, edit] of [
  ["a missing script", ".js", missing],
  ["a missing program", ".wasm", missing],
  ["a program that is cut short", ".wasm", (file) => file.subarray(0, 50_000)],
]) {
  test(`the starter's page reports ${fault}`, async (t) => {
    const game = await open(t, "starter", { edit: (path, file) => (path.endsWith(ending) ? edit(file) : file) });
    await until("the error", async () => /^Cannot load the game: ./.test(await game.read("document.body.innerText")));
  });
}

test("wasm SIMD draws the pixels that the desktop draws", async (t) => {
  const wasm = readdirSync(join(site, "gallery")).find((file) => file.endsWith(".wasm"));
  // Opcode 0xfd 0x0d is `i8x16.shuffle`, which is followed by 16 lane numbers below 32.
  assert.match(readFileSync(join(site, "gallery", wasm), "latin1"), /\xfd\x0d[\x00-\x1f]{16}/);
  const game = await open(t, "gallery", { size: [320, 180] });
  const desktop = new Picture(readFileSync(join(site, "gallery.png")));
  await see(game, "gallery", (picture) => picture.data.equals(desktop.data));
});

test("a replay from Linux ends in the same picture, and one that differs says so", async (t) => {
  const play = (replay) =>
    open(t, "portable", { size: [160, 90], extra: `<script id="onframe-replay" type="text/plain">${replay}</script>` });
  const replay = portable("run.replay").toString();
  const game = await play(replay);
  assert.match(await game.notice(), /^Ended/);
  await game.read(`document.getElementById("onframe-notice").remove()`);
  assert((await game.picture("portable")).data.equals(new Picture(portable("../../snapshots/portable.png")).data));

  const other = await play(replay.replace(/seed \d+/, "seed 1"));
  assert.match(await other.notice(), /differs from "#onframe-replay"/);
});
