// Keys, text, the mouse and fingers, and what a page keeps for itself, through probe.rs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chromiumTest, firefox, onDesktop, probe, sleep, test, until } from "./harness.js";

const key = (game, event) => game.cdp.send("Input.dispatchKeyEvent", event);
// Firefox takes 40 pixels of a simulated wheel for a notch.
const NOTCH = firefox ? 40 : 120;

test("a game in an article lets the reader scroll past, and a click on it moves nothing", async (t) => {
  const extra = `<div style="height:3000px"><div id="onframe" style="margin-top:300px;width:640px"></div></div>`;
  const game = await probe(t, { extra });
  await game.page.mouse.move(100, 400);
  await game.page.mouse.wheel({ deltaY: 60 });
  await until("the page to scroll", () => game.read("scrollY === 60"));
  await game.page.mouse.click(100, 400);
  await game.page.mouse.wheel({ deltaY: 120 });
  assert.equal((await game.heard(/Scrolled/)).length, 1);
  assert.equal(await game.read("scrollY"), 60);
});

chromiumTest("every key arrives under its own name", async (t) => {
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
  for (const code of codes) for (const type of ["rawKeyDown", "keyUp"]) await key(game, { type, code });
  assert.deepEqual(await game.heard(/^key/), keys.flatMap((key) => [`key ${key} Pressed`, `key ${key} Released`]));
});

test("game keys and the wheel scroll nothing, and the browser keeps its shortcuts", async (t) => {
  const game = await probe(t, { mode: "no text", framed: true });
  await game.page.mouse.click(400, 200);
  await game.frame.evaluate(() => {
    const note = (event) => {
      window.kept = !event.defaultPrevented;
      if (event.key.length > 1 || event.ctrlKey || event.metaKey) event.preventDefault();
    };
    for (const type of ["keydown", "keypress"]) addEventListener(type, note);
  });
  const reachesBrowser = async (keys) => {
    await game.press(keys);
    return game.frame.evaluate("kept");
  };
  for (const keys of ["Space", "ArrowDown", "PageDown", "End", "Tab", "/", "Control+ArrowDown", "Shift+Space"]) {
    assert(!(await reachesBrowser(keys)), keys);
  }
  await game.page.mouse.wheel({ deltaY: 300 });
  await sleep(300);
  assert.equal(await game.read("scrollY"), 0);
  for (const keys of ["F5", "F11", "F12", "Control+KeyR", "Control+=", "Meta+KeyL", "Shift+Tab"]) {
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
  await mouse.wheel({ deltaY: -NOTCH });
  assert.deepEqual(await game.heard(), [
    "mouse [10, 10] Moved", "mouse [10, 10] Pressed(Left)", "mouse [10, 10] Pressed(Right)",
    "mouse [10, 10] Released(Right)", "mouse [80, -13] Moved", "mouse [80, -13] Released(Left)",
    "mouse [80, -13] Scrolled(Vec2(0.0, 1.0))",
  ]);
  for (let n = 0; n < 50; n++) await mouse.click(400, 300);
  assert.equal((await game.heard(/Pressed/)).length, 50);
});

test("the other buttons, the sideways wheel, AltGr and a drag out of the game arrive", async (t) => {
  const extra = `<div id="onframe" style="position:absolute;inset:0;width:160px;height:90px"></div>`;
  const game = await probe(t, { mode: "no text", extra });
  const { mouse } = game.page;
  await mouse.move(10, 10);
  for (const button of ["middle", "back", "forward"]) await mouse.click(10, 10, { button });
  await mouse.wheel({ deltaX: NOTCH });
  await mouse.down();
  await mouse.move(300, 200);
  await mouse.up();
  // The debugging protocol cannot hold AltGr, so this event is made in the page.
  await game.read(`document.activeElement.dispatchEvent(new KeyboardEvent("keypress",
    { code: "KeyQ", key: "@", ctrlKey: true, altKey: true, modifierAltGraph: true }))`);
  assert.deepEqual(await game.heard(/Released|Scrolled|text/), [
    ...["Middle", "Back", "Forward"].map((button) => `mouse [10, 10] Released(${button})`),
    "mouse [10, 10] Scrolled(Vec2(1.0, 0.0))", "mouse [300, 200] Released(Left)", "text @",
  ]);
});

test("every finger is a touch, and the first stays the mouse while a second comes and goes", async (t) => {
  const game = await probe(t, { touch: true });
  const first = await game.page.touchscreen.touchStart(100, 100);
  const second = await game.page.touchscreen.touchStart(500, 200);
  await second.end();
  await first.move(200, 100);
  await first.end();
  assert.deepEqual(await game.heard(/^touch|^mouse.*(Pressed|Released)/), [
    "touch [20, 20] Pressed", "mouse [20, 20] Pressed(Left)", "touch [100, 40] Pressed", "touch [100, 40] Released",
    "touch [40, 20] Moved", "touch [40, 20] Released", "mouse [40, 20] Released(Left)",
  ]);
});

chromiumTest("a cancelled touch lets go", async (t) => {
  const game = await probe(t, { touch: true });
  await game.cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 100, y: 100 }] });
  await game.heard();
  await game.cdp.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  assert.deepEqual(await game.heard(), ["touch [20, 20] Released", "mouse [20, 20] Released(Left)"]);
});

chromiumTest("a swipe from a game in a frame scrolls the page, until the game is tapped", async (t) => {
  const game = await probe(t, { touch: true, framed: true });
  const swipe = async () => {
    const finger = await game.page.touchscreen.touchStart(400, 200);
    for (let y = 180; y >= 120; y -= 20) await finger.move(400, y);
    // At rest, it starts no fling.
    await sleep(300);
    await finger.end();
  };
  await swipe();
  assert.deepEqual(await game.heard(), []);
  const scrolled = await game.read("scrollY");
  assert(scrolled > 40);
  await game.page.touchscreen.tap(400, 200);
  assert.equal((await game.heard(/^mouse.*(Pressed|Released)/)).length, 2);
  await swipe();
  assert.equal((await game.heard(/^mouse.*(Pressed|Released)/)).length, 2);
  assert.equal(await game.read("scrollY"), scrolled);
});

test("a game in a frame leaves the page its typing, wheel and Tab, until it is clicked", async (t) => {
  const game = await probe(t, { framed: true, above: `<input id="above"><script>above.focus()</script>` });
  const focused = () => game.read("document.activeElement.id || document.activeElement.tagName");
  await game.page.keyboard.type("hi");
  await game.page.mouse.move(400, 200);
  await game.page.mouse.wheel({ deltaY: 60 });
  await until("the page to scroll", () => game.read("scrollY > 0"));
  assert.equal(await game.read("above.value"), "hi");
  for (const next of ["IFRAME", "below"]) {
    await game.press("Tab");
    await until(`the focus on ${next}`, async () => (await focused()) === next);
  }
  assert.deepEqual(await game.heard(/Pressed|Scrolled|text/), []);

  await game.read("scrollTo(0, 0)");
  await game.heard();
  await game.page.mouse.click(400, 200);
  for (const key of ["Tab", "a"]) await game.press(key);
  const expected = ["Focus(true)", "key Tab Pressed", "key A Pressed", "text a"];
  assert.deepEqual(await game.heard(/Focus|key.*Pressed|text/), expected);
  await game.press("Shift+Tab");
  await until("the way out", async () => (await focused()) === "above");
});

chromiumTest("an input method's word arrives once, and the keys that it took never do", async (t) => {
  const game = await probe(t, { mode: "text" });
  const compose = async (code, text) => {
    await key(game, { type: "rawKeyDown", code, key: "Process", windowsVirtualKeyCode: 229 });
    await game.cdp.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await key(game, { type: "keyUp", code });
  };
  await game.page.keyboard.type("a");
  for (const [code, text] of [["KeyB", "b"], ["KeyJ", "bj"], ["KeyG", "bjg"], ["Backspace", "bj"]]) await compose(code, text);
  assert.equal(await game.read("getComputedStyle(document.activeElement).opacity"), "1");
  await game.cdp.send("Input.insertText", { text: "北京𝄞" });
  for (const [code, text] of [["KeyX", "x"], ["Escape", ""]]) await compose(code, text);
  assert.deepEqual(await game.heard(), ["key A Pressed", "text a", "key A Released", "text 北", "text 京", "text 𝄞"]);
});

test("a phone's keyboard is asked for only by a program that takes text, and its corrections arrive", async (t) => {
  const target = (game) => game.read("`${document.activeElement.tagName} ${document.activeElement.inputMode}`");
  assert.equal(await target(await probe(t, { mode: "no text" })), "DIV ");
  assert.equal(await target(await probe(t)), "TEXTAREA none");
  const game = await probe(t, { mode: "text", touch: true });
  await game.page.touchscreen.tap(50, 50);
  assert.equal(await target(game), "TEXTAREA text");
  // Such a keyboard edits the element, and sends no keys.
  await game.read(`for (const [command, text] of [["insertText", "teh"], ["delete"], ["delete"], ["insertText", "he\\n"]])
    document.execCommand(command, false, text)`);
  assert.deepEqual(await game.heard(/^text|^key.*Pressed/), [
    "text t", "text e", "text h", "key Backspace Pressed", "key Backspace Pressed", "text h", "text e", "key Enter Pressed",
  ]);
});

// The rest get real events from an X server.
async function inWindow(t, options) {
  const game = await probe(t, { windowed: true, ...options });
  await until("the window", async () => {
    onDesktop("xdotool", "mousemove", "400", "400", "click", "1", "key", "shift");
    return (await game.heard(/Shift Released/)).length;
  });
  game.keys = async (...keys) => {
    onDesktop("xdotool", "key", "--delay", "40", ...keys, "F9");
    await until("the last key", () => game.lines.includes("key F9 Released"));
  };
  return game;
}

// Outside a text area Firefox on Linux makes nothing of a dead key.
for (const mode of firefox ? ["", "text"] : ["", "text", "no text"]) {
  test(`dead keys on a Spanish keyboard type what they type elsewhere, in the mode "${mode}"`, async (t) => {
    const game = await inWindow(t, { mode });
    onDesktop("setxkbmap", "es");
    t.after(() => onDesktop("setxkbmap", "us"));
    await game.keys(..."J o s dead_acute e space dead_acute A n g e l space p i n g dead_diaeresis u i ntilde o at".split(" "));
    const count = (pattern) => game.lines.filter((line) => pattern.test(line)).length;
    assert.equal(count(/^key.*Pressed/), count(/^key.*Released/), game.lines.join());
    assert.equal(await game.typed(), "José Ángel pingüiño@");
  });
}

test("keys are positions, text follows the layout, and a held key repeats", async (t) => {
  const game = await inWindow(t, { mode: "text" });
  onDesktop("setxkbmap", "fr");
  t.after(() => onDesktop("setxkbmap", "us"));
  await game.keys("z", "ctrl+c");
  const expected = ["key W Pressed", "text z", "key LeftCtrl Pressed", "key C Pressed", "key F9 Pressed"];
  assert.deepEqual(await game.heard(/Pressed|text/), expected);
  onDesktop("xdotool", "keydown", "z");
  await until("repeats", () => game.lines.includes("key W Repeated")).finally(() => onDesktop("xdotool", "keyup", "z"));
  assert.match(await game.typed(), /^zz+$/);
});

test("what was copied elsewhere is pasted, on one line", async (t) => {
  const extra = `<textarea id="other">Zoë\n北京</textarea>`;
  const game = await inWindow(t, { mode: "text", extra });
  await game.read(`other.focus(); other.select(); other.oncopy = () => (window.copied = true)`);
  onDesktop("xdotool", "key", "ctrl+c");
  await until("the copy", () => game.read("window.copied"));
  onDesktop("xdotool", "click", "1");
  await game.keys("a", "ctrl+v", "ctrl+a", "b");
  assert(!game.lines.includes("key Backspace Pressed"));
  assert.equal(await game.typed(), "aZoë 北京b");
});

test("a text field is typed in, cut from and pasted into", async (t) => {
  const game = await inWindow(t, { mode: "field" });
  await game.keys("Z", "o", "x", "BackSpace", "e", "ctrl+a");
  await game.heard();
  await game.keys("ctrl+x", "1", "ctrl+v", "ctrl+v", "Return");
  assert.deepEqual(await game.heard(/^entered/), ["entered 1ZoeZoe"]);
  assert.equal(await game.read("document.activeElement.inputMode"), "text");
});

test("a field's shortcuts go by letter, and it cuts only what the browser has copied", async (t) => {
  const game = await inWindow(t, { mode: "field" });
  onDesktop("setxkbmap", "dvorak");
  t.after(() => onDesktop("setxkbmap", "us"));
  // Dvorak's Q is where X usually is.
  await game.keys("h", "i", "ctrl+a");
  await game.heard();
  await game.keys("ctrl+super+q", "Right", "ctrl+a");
  await game.heard();
  await game.keys("ctrl+x", "1", "ctrl+v", "Return");
  assert.deepEqual(await game.heard(/^entered/), ["entered 1hi"]);
});

test("a locked mouse gives deltas past the window's edge, until Escape frees it", async (t) => {
  const game = await inWindow(t, { mode: "lock" });
  const locked = (wanted) => until("the lock", () => game.read(`!!document.pointerLockElement === ${wanted}`));
  await locked(true);
  await sleep(500);
  await game.heard();
  for (let step = 0; step < 20; step++) {
    onDesktop("xdotool", "mousemove_relative", "40", "0");
    await sleep(100);
  }
  const lines = await game.heard();
  const moved = lines.reduce((sum, line) => sum + parseFloat(line.match(/^MouseDelta\(Vec2\(([^,]*)/)[1]), 0);
  const unit = await game.read(`document.querySelector("canvas").clientWidth / 160`);
  assert(Math.abs(moved * unit - 800) <= 45, `${moved * unit} pixels`);
  onDesktop("xdotool", "key", "Escape");
  await locked(false);
  await game.keys("w");
  await game.heard();
  await locked(false);
  assert.deepEqual(game.errors, []);
});
