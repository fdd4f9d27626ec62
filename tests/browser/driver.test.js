// The picture, the clock, sound, saves and errors, one promise at a time, through probe.rs.
import assert from "node:assert/strict";
import { open, probe, sleep, test, until } from "./harness.js";

const STRIPES = [0xff0000, 0x00ff00, 0x0000ff, 0xffffff];
const HOSTILE = "<b>boom</b> & <img src=x>";

const row = (picture, y, from, count) => Array.from({ length: count }, (_, x) => picture.at(from + x, y));
const stripes = (factor) => Array.from({ length: 160 * factor }, (_, x) => STRIPES[Math.floor(x / factor) % 4]);

test("hooks keep their borrowed locals, colours are right, and the console is clean", async (t) => {
  const game = await probe(t, { size: [800, 600] });
  const picture = await game.picture();
  assert.deepEqual(row(picture, 300, 0, 800), stripes(5));
  assert.deepEqual([74, 75, 524, 525].map((y) => picture.at(0, y)), [0, 0xff0000, 0xff0000, 0]);
  assert.deepEqual(game.errors, []);
});

for (const [density, factor, left] of [[1, 2, 40], [1.5, 3, 60], [2, 5, 0], [3, 7, 40]]) {
  test(`pixel art covers whole device pixels at density ${density}`, async (t) => {
    const game = await probe(t, { mode: "pixel art", size: [400, 300], density });
    const picture = await game.picture();
    assert.deepEqual(row(picture, 150 * density, left, 160 * factor), stripes(factor));
    await game.page.mouse.click((left + 17 * factor) / density, 150);
    assert.match((await game.heard(/Pressed/))[0], /^mouse \[17, 4[45]\]/);
  });
}

for (const [density, ...size] of [[1, 400, 225], [1.5, 320, 180], [2, 400, 225]]) {
  test(`at density ${density} the page shows what the same calls draw off screen at that size`, async (t) => {
    const [width, height] = size.map((side) => side * density);
    const prepare = "window.expect = (pixels) => (window.expected = Array.from(pixels, (argb) => argb & 0xffffff))";
    const game = await probe(t, { mode: `sharp ${width} ${height}`, size, density, prepare });
    const [picture, expected] = [await game.picture(`sharp at ${density}`), await game.read("expected")];
    assert(new Set(expected).size > 200);
    assert.equal(expected.filter((color, at) => color !== picture.at(at % width, Math.floor(at / width))).length, 0);
  });
}

test("a picture that is not sharp fills the page, and is blurred only at the edges of its pixels", async (t) => {
  const picture = await (await probe(t, { mode: "soft", size: [520, 400], density: 2 })).picture();
  const middles = Array.from({ length: 160 }, (_, x) => picture.at(Math.floor((x + 0.5) * 6.5), 400));
  assert.deepEqual(middles, stripes(1));
});

test("the canvas can follow the page", async (t) => {
  const follow = await probe(t, { mode: "follow", size: [400, 300], density: 2 });
  await follow.resize(500, 200);
  const sizes = [...follow.start, ...(await follow.heard())].filter((line) => line.startsWith("Resize"));
  assert.deepEqual(sizes, ["Resize(Vec2(400.0, 300.0))", "Resize(Vec2(500.0, 200.0))"]);
  assert.deepEqual(row(await follow.picture(), 399, 0, 320), stripes(2));
});

test("a canvas that follows the page fills it at a fractional density", async (t) => {
  const game = await probe(t, { mode: "follow", size: [160, 100], density: 1.5 });
  assert(game.start.includes("Resize(Vec2(160.0, 100.0))"));
  assert.equal((await game.picture()).at(239, 149), 0xffffff);
});

test("a still picture is not sent again, until the browser has dropped it", async (t) => {
  const game = await probe(t);
  await game.read(`window.canvas = document.querySelector("canvas"); canvas.width += 0`);
  await game.heard();
  assert.equal((await game.picture()).at(0, 0), 0);
  await game.read(`canvas.dispatchEvent(new Event("contextrestored"))`);
  await game.heard();
  assert.deepEqual(row(await game.picture(), 300, 0, 800), stripes(5));
});

test("the canvas can keep its size, or sit in an element", async (t) => {
  const fixed = await probe(t, { mode: "fixed" });
  assert.deepEqual(row(await fixed.picture(), 225, 239, 322), [0, ...stripes(2), 0]);

  const extra = `<div id="onframe" style="position:absolute;left:100px;top:200px;width:320px"></div>`;
  const inside = await probe(t, { extra });
  assert.deepEqual(row(await inside.picture(), 379, 100, 320), stripes(2));
  await inside.press("KeyA");
  await inside.page.mouse.click(110, 220);
  await inside.press("KeyB");
  await inside.page.mouse.move(10, 10);
  await inside.page.mouse.down();
  await inside.page.mouse.move(200, 250);
  const expected = ["mouse [5, 10] Pressed(Left)", "key B Pressed"];
  assert.deepEqual(await inside.heard(/Pressed/), expected);
});

test("fullscreen, the title and the cursor follow the program", async (t) => {
  const game = await probe(t);
  const press = async (key, fullscreen) => {
    await game.press(key);
    await until(`fullscreen to be ${fullscreen}`, () => game.read(`!!document.fullscreenElement === ${fullscreen}`));
    await game.heard();
  };
  await press("1", true);
  await press("2", false);
  await press("1", true);
  // As when the user presses Escape. The program can then ask again.
  await game.read("document.exitFullscreen()");
  await game.heard();
  await press("3", false);
  await press("1", true);
  assert.equal(await game.read("document.title"), HOSTILE);
  assert.equal(await game.read(`getComputedStyle(document.querySelector("canvas")).cursor`), "none");
  assert.deepEqual(game.errors, []);
});

test("the icon is the tab's, but a page with other things in it keeps its title and icon", async (t) => {
  const corner = `new Promise((done) => {
    const icon = Object.assign(new Image(), { src: document.querySelector("link[rel=icon]").href });
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    icon.onload = () => done([...(context.drawImage(icon, 0, 0), context.getImageData(0, 0, 1, 1).data)]);
  })`;
  assert.deepEqual(await (await probe(t, { mode: "icon" })).read(corner), [255, 215, 0, 255]);

  const extra = `<title>An article</title><div id="onframe" style="width:320px"></div>`;
  const inside = await probe(t, { mode: "icon", extra });
  await inside.page.mouse.click(50, 50);
  await inside.press("3");
  assert.equal((await inside.heard(/Num3 Pressed/)).length, 1);
  assert.deepEqual(await inside.read(`[document.title, document.querySelector("link").href]`), ["An article", "data:,"]);
});

test("a browser with no userActivation still gets sound and fullscreen at a gesture", async (t) => {
  const prepare = `delete Navigator.prototype.userActivation; (${listenToSpeaker})()`;
  const game = await probe(t, { mode: "music", prepare });
  assert.equal(await game.read("typeof analyser"), "undefined");
  await game.press("1");
  await until("fullscreen and sound", () => game.read("!!document.fullscreenElement && !!window.analyser"));
  assert.deepEqual(game.errors, []);
});

test("fullscreen asked for in init waits for a gesture", async (t) => {
  const game = await probe(t, { mode: "fullscreen" });
  assert.equal(await game.read("document.fullscreenElement"), null);
  await game.page.mouse.click(50, 50);
  await until("fullscreen", () => game.read("!!document.fullscreenElement"));
  assert.deepEqual(game.errors, []);
});

test("a gamepad connects, presses, tilts and leaves", async (t) => {
  const game = await probe(t, { prepare: "window.pads = [null]; navigator.getGamepads = () => pads" });
  const set = async (script) => (await game.read(script), game.heard());
  const pad = `{ id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0],
    buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) }`;
  assert.deepEqual(await set(`pads[0] = ${pad}`), ["pad 0 Connected"]);
  assert.deepEqual(await set("pads[0].axes[1] = -1"), ["pad 0 Moved(Left, Vec2(0.0, -1.0))"]);
  const names = `South East West North LeftBumper RightBumper LeftTrigger RightTrigger Select Start LeftStick
    RightStick Up Down Left Right`.split(/\s+/);
  for (const [index, name] of names.entries()) {
    assert.deepEqual(await set(`pads[0].buttons[${index}] = { pressed: true, value: 1 }`), [`pad 0 Pressed(${name})`]);
    assert.deepEqual(await set(`pads[0].buttons[${index}] = { pressed: false, value: 0 }`), [`pad 0 Released(${name})`]);
  }
  assert.equal((await set("pads[0] = null")).at(-1), "pad 0 Disconnected");
});

function listenToSpeaker() {
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (target) {
    window.analyser ??= new AnalyserNode(this.context, { fftSize: 8192 });
    connect.call(this, analyser);
    return connect.call(this, target);
  };
  window.pitch = () => {
    const levels = new Float32Array(4096);
    analyser.getFloatFrequencyData(levels);
    const peak = Math.max(...levels);
    return peak > -40 && (levels.indexOf(peak) * analyser.context.sampleRate) / 8192;
  };
}

for (const gesture of ["key", "tap"]) {
  test(`music asked for in init is heard after the first ${gesture}`, async (t) => {
    const game = await probe(t, { mode: "music", touch: true, prepare: listenToSpeaker });
    assert.equal(await game.read("typeof analyser"), "undefined");
    await (gesture === "key" ? game.press("Space") : game.page.touchscreen.tap(50, 50));
    await until("440 Hz", async () => Math.abs((await game.read("window.analyser && pitch()")) - 440) < 6);
    assert.deepEqual(game.errors, []);
  });
}

test("sound that the system stopped returns at the next gesture", async (t) => {
  const game = await probe(t, { mode: "music", touch: true, prepare: listenToSpeaker });
  const running = () => until("sound", () => game.read(`window.analyser?.context.state === "running"`));
  await game.page.touchscreen.tap(50, 50);
  await running();
  assert.equal(await game.read("analyser.context.suspend().then(() => analyser.context.state)"), "suspended");
  await game.page.touchscreen.tap(50, 50);
  await running();
});

for (const [fault, prepare] of [
  ["no audio", "delete window.AudioContext"],
  ["audio that fails", "AudioContext = function () { throw new DOMException('no device') }"],
  ["gamepads forbidden", "navigator.getGamepads = () => { throw new DOMException('policy') }"],
]) {
  test(`a game goes on with ${fault}`, async (t) => {
    const game = await probe(t, { mode: "music", prepare });
    await game.press("Space");
    assert.deepEqual(await game.heard(/^key/), ["key Space Pressed", "key Space Released"]);
    assert.deepEqual(game.errors, []);
  });
}

test("a save outlives the page, and so does one made in destroy", async (t) => {
  for (const [mode, best] of [["", 7], ["save last", 99]]) {
    const game = await probe(t, { mode });
    assert.equal(game.loaded, "loaded None");
    await game.press("4");
    assert.deepEqual(await game.heard(/saved/), ["saved"]);
    assert.deepEqual(await game.read("Object.keys(localStorage)"), ["onframe/probe/best"]);
    await game.page.reload();
    await until("the save", () => game.lines.includes(`loaded Some(${best})`));
  }
});

test("saves follow the crate, and those under the page's title are found and left", async (t) => {
  const old = "(onframe_save: 1, value: 5)";
  const prepare = `if (location.port) localStorage.setItem("onframe/My game/best", "${old}")`;
  const game = await probe(t, { extra: "<title>My game</title>", prepare });
  assert.equal(game.loaded, "loaded Some(5)");
  for (const key of "49") await game.press(key);
  await game.heard();
  assert.deepEqual(await game.read("({ ...localStorage })"), {
    "onframe/My game/best": old,
    "onframe/probe/best.forgotten-1": "(\n    onframe_save: 2,\n    value: 7,\n)\n",
  });
  await game.page.reload();
  await until("no save", () => game.lines.includes("loaded None"));
});

function blockStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("Access is denied", "SecurityError");
    },
  });
}

function fillStorage() {
  for (let size = 1 << 22, n = 0; size >= 1; ) {
    try {
      localStorage.setItem(n++, "x".repeat(size));
    } catch {
      size /= 2;
    }
  }
}

for (const [prepare, reason] of [[blockStorage, /blocks local storage/], [fillStorage, /probe\/best.*Quota/]]) {
  test(`after ${prepare.name} a save is an error, and the game goes on`, async (t) => {
    const game = await probe(t, { prepare });
    assert.equal(game.loaded, "loaded None");
    await game.press("4");
    assert.match((await game.heard(/^not saved/))[0], reason);
  });
}

test("a hidden tab lets go of its keys, stands still, and does not leap ahead", async (t) => {
  const game = await probe(t);
  await game.page.keyboard.down("ArrowLeft");
  await game.heard();
  const other = await game.context.newPage();
  await until("the tab to hide", () => game.read("document.hidden"));
  await until("the release", () => game.lines.includes("Focus(false)"));
  assert(game.lines.includes("key Left Released"));
  const { ticks } = await game.read("clock");
  await game.read("window.seen = []; publish = (ticks) => seen.push(ticks)");
  await sleep(1500);
  assert.deepEqual(await game.read("seen"), []);
  await other.close();
  await game.page.bringToFront();
  await until("the game to go on", () => game.lines.includes("Focus(true)"));
  assert.equal(await game.read("seen[0]"), ticks + 1);
});

test("a page that the Back button brings back starts again", async (t) => {
  const game = await probe(t);
  await game.page.goto(game.page.url().replace("probe/index.html", "blank.html"));
  await game.read("setTimeout(() => history.back(), 100)");
  await until("a second start", () => game.lines.includes("loaded None"));
});

// Replaces the display with one that runs at full speed, but claims this rate, give or take a millisecond.
const display = (rate) => `
  let calls = 0;
  const start = performance.now() + 1e4;
  performance.now = () => start + (calls * 1000) / ${rate} + Math.sin(calls * calls);
  window.seen = [];
  requestAnimationFrame = (callback) => {
    if (window.clock) seen.push(clock);
    if (++calls <= 10 * ${rate}) queueMicrotask(() => callback(performance.now()));
  }`;

for (const [rate, mode, frames] of [[60, "", 60], [144, "", 60], [30, "", 30], [60, "slow", 20], [144, "unlimited", 144]]) {
  test(`a ${rate} Hz display gives 60 ticks and ${frames} frames a second`, async (t) => {
    const game = await open(t, "probe", { mode, prepare: display(rate) });
    await until("ten seconds of frames", () => game.read(`seen.length === 10 * ${rate}`));
    const clock = await game.read("clock");
    assert(Math.abs(clock.ticks - 600) <= 3 && Math.abs(clock.frames - 10 * frames) <= 1, JSON.stringify(clock));
    if (frames === 60) assert(await game.read("seen.every((clock) => clock.ticks === clock.frames)"));
  });
}

test("the dev tools work, and those that need files do no harm", async (t) => {
  const game = await probe(t, { mode: "tools" });
  // The browser would act on F6 too, and take the focus.
  await game.read(`addEventListener("keydown", (event) => event.key === "6" || event.preventDefault())`);
  for (const key of ["F1", "F6", "F7", "F4"]) await game.press(key);
  await game.heard();
  await game.picture("tools");
  await game.press("6");
  assert.match(await game.notice(), /boom/);
});

test("quitting runs destroy once, and a click starts again", async (t) => {
  const game = await probe(t);
  await game.press("5");
  assert.match(await game.notice(), /^Ended/);
  await game.page.click("#onframe-notice");
  await until("a second start", () => game.lines.includes("loaded None"));
  assert.equal(game.lines.filter((line) => line === "destroy").length, 1);
});

for (const [what, mode, key, expected] of [
  ["an error in a hook", "", "6", HOSTILE],
  ["a panic in a hook", "", "7", HOSTILE],
  ["an abort", "", "8", "crashed"],
  ["a panic before run", "early panic", "", HOSTILE],
  ["an error before run", "early error", "", "`main` ended"],
  ["a missing asset", "missing asset", "", "ship.png"],
  ["a load from disk", "file path", "", "embed them with `assets!`"],
  ["a bad setting", "bad setting", "", "`tick_rate` cannot be 0"],
]) {
  test(`${what} is shown on the page, as text`, async (t) => {
    const game = await (key ? probe(t) : open(t, "probe", { mode }));
    if (key) await game.press(key);
    const notice = await game.notice();
    assert(notice.includes(expected), notice);
    assert.equal(await game.read(`document.querySelector("b, img")`), null);
    assert((await game.picture(what)).find(0x701c24).count > 10_000);
    assert.equal(game.lines.includes("destroy"), key === "6");
  });
}
