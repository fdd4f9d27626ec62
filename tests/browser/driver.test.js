// The web driver, one promise at a time, through probe.rs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { open, sleep, test, until } from "./harness.js";

const STRIPES = [0xff0000, 0x00ff00, 0x0000ff, 0xffffff];
const HOSTILE = "<b>boom</b> & <img src=x>";

async function probe(t, options) {
  const game = await open(t, "probe", options);
  await until("the first frames", () => game.read("window.clock?.frames > 2"));
  game.loaded = game.lines[0];
  // What the program has reported since the last call, once it has had the time to.
  game.heard = async (pattern = /./) => {
    const { frames } = await game.read("clock");
    await until("more frames", () => game.read(`clock.frames > ${frames + 3}`));
    return game.lines.splice(0).filter((line) => pattern.test(line));
  };
  game.start = await game.heard();
  return game;
}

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

test("a smooth picture fills the page, and is blurred only at the edges of its pixels", async (t) => {
  const picture = await (await probe(t, { size: [520, 400], density: 2 })).picture();
  const middles = Array.from({ length: 160 }, (_, x) => picture.at(Math.floor((x + 0.5) * 6.5), 400));
  assert.deepEqual(middles, stripes(1));
});

test("the canvas can follow the page", async (t) => {
  const follow = await probe(t, { mode: "follow", size: [400, 300], density: 2 });
  await follow.page.setViewportSize({ width: 500, height: 200 });
  const sizes = [...follow.start, ...(await follow.heard())].filter((line) => line.startsWith("Resize"));
  assert.deepEqual(sizes, ["Resize(Vec2(400.0, 300.0))", "Resize(Vec2(500.0, 200.0))"]);
  assert.deepEqual(row(await follow.picture(), 399, 0, 320), stripes(2));
});

test("the canvas can keep its size, or sit in an element", async (t) => {
  const fixed = await probe(t, { mode: "fixed" });
  assert.deepEqual(row(await fixed.picture(), 225, 239, 322), [0, ...stripes(2), 0]);

  const extra = `<div id="onframe" style="position:absolute;left:100px;top:200px;width:320px"></div>`;
  const inside = await probe(t, { extra });
  assert.deepEqual(row(await inside.picture(), 379, 100, 320), stripes(2));
  await inside.page.keyboard.press("KeyA");
  await inside.page.mouse.click(110, 220);
  await inside.page.keyboard.press("KeyB");
  await inside.page.mouse.move(10, 10);
  await inside.page.mouse.down();
  await inside.page.mouse.move(200, 250);
  const expected = ["mouse [5, 10] Pressed(Left)", "key B Pressed"];
  assert.deepEqual(await inside.heard(/Pressed/), expected);
});

test("a game in an article lets the reader scroll past, and a click on it moves nothing", async (t) => {
  const extra = `<div style="height:3000px"><div id="onframe" style="margin-top:300px;width:640px"></div></div>`;
  const game = await probe(t, { extra });
  await game.page.mouse.move(100, 400);
  await game.page.mouse.wheel(0, 60);
  await until("the page to scroll", () => game.read("scrollY === 60"));
  await game.page.mouse.click(100, 400);
  await game.page.mouse.wheel(0, 120);
  assert.equal((await game.heard(/Scrolled/)).length, 1);
  assert.equal(await game.read("scrollY"), 60);
});

test("every key arrives under its own name", async (t) => {
  const range = (prefix, from, to) => Array.from({ length: to - from + 1 }, (_, n) => prefix + (from + n));
  const codes = [
    ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`),
    ...range("Digit", 0, 9),
    ...range("F", 1, 12),
    ...`ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape Tab Backspace Delete Insert Home End PageUp
      PageDown ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight CapsLock NumLock
      ScrollLock PrintScreen Pause ContextMenu Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon
      Quote Comma Period Slash IntlBackslash`.split(/\s+/),
    ...range("Numpad", 0, 9),
    ..."Decimal Divide Multiply Subtract Add Enter".split(" ").map((name) => `Numpad${name}`),
  ];
  const source = readFileSync(new URL("../../src/input/key.rs", import.meta.url), "utf8");
  const keys = source.match(/^keys! \{([^}]*)/m)[1].trim().split(/\s+/);
  const game = await probe(t, { mode: "all keys" });
  for (const code of codes) for (const type of ["rawKeyDown", "keyUp"]) await game.key({ type, code });
  assert.deepEqual(await game.heard(/^key/), keys.flatMap((key) => [`key ${key} Pressed`, `key ${key} Released`]));
});

test("keys are positions, and text follows the layout", async (t) => {
  const game = await probe(t);
  const CTRL = 2;
  for (const [code, key, modifiers] of [["KeyW", "z"], ["KeyQ", "𝄞"], ["KeyE", "Dead"], ["KeyC", "c", CTRL]]) {
    await game.key({ type: "rawKeyDown", code, key, modifiers });
  }
  await game.key({ type: "rawKeyDown", code: "KeyW", key: "z", autoRepeat: true });
  assert.deepEqual(await game.heard(), [
    "key W Pressed", "Text('z')", "key Q Pressed", "Text('𝄞')", "key E Pressed", "key C Pressed",
    "key W Repeated", "Text('z')",
  ]);
});

test("game keys and the wheel scroll nothing, and the browser keeps its shortcuts", async (t) => {
  const game = await open(t, "probe", { framed: true });
  await until("the first frames", () => game.frame.evaluate("window.clock?.frames > 2"));
  await game.page.mouse.click(400, 200);
  await game.frame.evaluate(() => addEventListener("keydown", (event) => (window.kept = !event.defaultPrevented)));
  const reachesBrowser = async (keys) => {
    await game.page.keyboard.press(keys);
    return game.frame.evaluate("kept");
  };
  for (const keys of ["Space", "ArrowDown", "PageDown", "End", "Tab", "Slash", "Control+ArrowDown", "Shift+Space"]) {
    assert(!(await reachesBrowser(keys)), keys);
  }
  await game.page.mouse.wheel(0, 300);
  await sleep(300);
  assert.equal(await game.read("scrollY"), 0);
  for (const keys of ["F5", "F11", "F12", "Control+KeyR", "Control+Equal", "Meta+KeyL", "Shift+Tab"]) {
    assert(await reachesBrowser(keys), keys);
  }
});

test("buttons, chords, drags and the wheel arrive in order", async (t) => {
  const game = await probe(t, { size: [800, 600] });
  const { mouse } = game.page;
  await mouse.move(52, 127);
  await mouse.down();
  await mouse.click(52, 127, { button: "right" });
  await mouse.move(400, 10);
  await mouse.up();
  await mouse.wheel(0, -120);
  assert.deepEqual(await game.heard(), [
    "mouse [10, 10] Moved", "mouse [10, 10] Pressed(Left)", "mouse [10, 10] Pressed(Right)",
    "mouse [10, 10] Released(Right)", "mouse [80, -13] Moved", "mouse [80, -13] Released(Left)",
    "mouse [80, -13] Scrolled(Vec2(0.0, 1.0))",
  ]);
  for (let n = 0; n < 50; n++) await mouse.click(400, 300);
  assert.equal((await game.heard(/Pressed/)).length, 50);
});

test("the other buttons, the sideways wheel, AltGr and a drag out of the game arrive", async (t) => {
  const game = await probe(t, { extra: `<div id="onframe" style="position:absolute;inset:0;width:160px;height:90px"></div>` });
  const { mouse } = game.page;
  await mouse.click(10, 10, { button: "middle" });
  for (const [button, bit] of [["back", 8], ["forward", 16]]) {
    await game.mouse({ type: "mousePressed", x: 10, y: 10, button, buttons: bit });
    await game.mouse({ type: "mouseReleased", x: 10, y: 10, button, buttons: 0 });
  }
  await mouse.wheel(120, 0);
  await mouse.down();
  await mouse.move(300, 200);
  await mouse.up();
  // The debugging protocol cannot hold AltGr, so this event is made in the page.
  await game.read(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown",
    { code: "KeyQ", key: "@", ctrlKey: true, altKey: true, modifierAltGraph: true }))`);
  assert.deepEqual(await game.heard(/Released|Scrolled|Text/), [
    ...["Middle", "Back", "Forward"].map((button) => `mouse [10, 10] Released(${button})`),
    "mouse [10, 10] Scrolled(Vec2(1.0, 0.0))", "mouse [300, 200] Released(Left)", "Text('@')",
  ]);
});

test("the newest finger is the mouse, and a cancelled touch lets go", async (t) => {
  const game = await probe(t, { touch: true });
  await game.touch("touchStart", [100, 100, 0]);
  await game.touch("touchStart", [100, 100, 0], [500, 200, 1]);
  await game.touch("touchMove", [200, 100, 0], [600, 200, 1]);
  assert.deepEqual(await game.heard(/^mouse/), [
    "mouse [20, 20] Moved", "mouse [20, 20] Pressed(Left)", "mouse [20, 20] Released(Left)",
    "mouse [100, 40] Moved", "mouse [100, 40] Pressed(Left)", "mouse [120, 40] Moved",
  ]);
  await game.touch("touchCancel");
  assert.deepEqual(await game.heard(), ["mouse [120, 40] Released(Left)"]);
});

test("fullscreen, the title and the cursor follow the program", async (t) => {
  const game = await probe(t);
  const press = async (key, fullscreen) => {
    await game.page.keyboard.press(key);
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
    await (gesture === "key" ? game.page.keyboard.press("Space") : game.page.touchscreen.tap(50, 50));
    await until("440 Hz", async () => Math.abs((await game.read("window.analyser && pitch()")) - 440) < 6);
    assert.deepEqual(game.errors, []);
  });
}

for (const [fault, prepare] of [
  ["no audio", "delete window.AudioContext"],
  ["audio that fails", "AudioContext = function () { throw new DOMException('no device') }"],
  ["gamepads forbidden", "navigator.getGamepads = () => { throw new DOMException('policy') }"],
]) {
  test(`a game goes on with ${fault}`, async (t) => {
    const game = await probe(t, { mode: "music", prepare });
    await game.page.keyboard.press("Space");
    assert.deepEqual(await game.heard(/^key/), ["key Space Pressed", "key Space Released"]);
    assert.deepEqual(game.errors, []);
  });
}

test("a save outlives the page, and so does one made in destroy", async (t) => {
  for (const [mode, best] of [["", 7], ["save last", 99]]) {
    const game = await probe(t, { mode });
    assert.equal(game.loaded, "loaded None");
    await game.page.keyboard.press("4");
    assert.deepEqual(await game.heard(/saved/), ["saved"]);
    assert.deepEqual(await game.read("Object.keys(localStorage)"), ["onframe/probe/best"]);
    await game.page.reload();
    await until("the save", () => game.lines.includes(`loaded Some(${best})`));
  }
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
    await game.page.keyboard.press("4");
    assert.match((await game.heard(/^not saved/))[0], reason);
  });
}

test("a hidden tab lets go of its keys, stands still, and does not leap ahead", async (t) => {
  const game = await probe(t, { realTab: true });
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
  const game = await probe(t, { realTab: true });
  await game.page.goto("about:blank");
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
  for (const key of ["F1", "F6", "F7", "F4"]) await game.page.keyboard.press(key);
  await game.heard();
  await game.picture("tools");
  await game.page.keyboard.press("6");
  assert.match(await game.notice(), /boom/);
});

test("quitting runs destroy once, and a click starts again", async (t) => {
  const game = await probe(t);
  await game.page.keyboard.press("5");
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
    if (key) await game.page.keyboard.press(key);
    const notice = await game.notice();
    assert(notice.includes(expected), notice);
    assert.equal(await game.read(`document.querySelector("b, img")`), null);
    assert((await game.picture(what)).find(0x701c24).count > 10_000);
    assert.equal(game.lines.includes("destroy"), key === "6");
  });
}
