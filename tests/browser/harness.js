// Serves $SITE on 127.0.0.1 as itch.io would, and opens its games in $BROWSER: chromium or firefox.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, test as nodeTest } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";

export { sleep };
export const site = process.env.SITE;
export const firefox = process.env.BROWSER === "firefox";

// A browser that never answers must fail a test, not hang the run.
const LIMIT = { timeout: 180_000 };
export const test = (name, body) => nodeTest(name, LIMIT, body);
// For input that only Chromium's own protocol can make.
export const chromiumTest = (name, body) => nodeTest(name, { ...LIMIT, skip: firefox && "Chromium only" }, body);

const SUB_PATH = "/html/4711/";
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };

let games, portal, running, desktop, speaker;

async function serve(respond) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    try {
      const body = respond(url);
      response.writeHead(200, { "content-type": TYPES[extname(url.pathname)], "cache-control": "no-cache" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(server, { origin: `http://127.0.0.1:${server.address().port}` });
}

before(async () => {
  games = await serve((url) => {
    assert(url.pathname.startsWith(SUB_PATH));
    const file = readFileSync(join(site, url.pathname.slice(SUB_PATH.length)));
    return games.edit(url.pathname, url.pathname.endsWith(".html") ? file + games.extra : file);
  });
  // Another origin, with a page that could scroll.
  portal = await serve(
    () => `<!doctype html><link rel="icon" href="data:,"><body style="margin:0;height:5000px">${portal.above}
      <iframe src="${portal.game}" allow="fullscreen; gamepad" style="border:0;width:100vw;height:100vh"></iframe>
      <input id="below">`,
  );
});

after(async () => {
  for (const server of [games, portal]) server.close().closeAllConnections();
  await stopBrowser();
  for (const child of [speaker, ...(desktop?.children ?? [])]) child?.kill();
});

// An X server of our own, for real key events.
async function startDesktop() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "900x700x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const DISPLAY = `:${parseInt(await once(server.stdout, "data"))}`;
  const env = { ...process.env, DISPLAY, LANG: "C.UTF-8", GTK_IM_MODULE: "gtk-im-context-simple" };
  return { env, children: [spawn("openbox", { env, stdio: "ignore" }), server] };
}

// Firefox plays nothing without a device, so it gets one that drops the sound.
function startSpeaker() {
  const folder = mkdtempSync(join(tmpdir(), "onframe-speaker-"));
  process.env.PULSE_SERVER = `unix:${folder}/socket`;
  const modules = ["module-null-sink", `module-native-protocol-unix auth-anonymous=1 socket=${folder}/socket`];
  const args = ["-n", "--exit-idle-time=-1", ...modules.flatMap((name) => ["-L", name])];
  const env = { ...process.env, HOME: folder, XDG_RUNTIME_DIR: folder };
  return spawn("pulseaudio", args, { env, stdio: "ignore" }).on("exit", () => rmSync(folder, { recursive: true }));
}

// Runs a program such as xdotool on that server.
export const onDesktop = (program, ...args) => execFileSync(program, args, { env: desktop.env, encoding: "utf8" });

const find = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

// A density that is only emulated lays pages out differently, so each has a browser of its own.
async function browserFor({ density = 1, windowed = false, unpaced = false }) {
  const kind = [density, windowed, unpaced].join();
  if (running?.kind === kind) return running.browser;
  await stopBrowser();
  if (firefox) speaker ??= startSpeaker();
  if (windowed) desktop ??= await startDesktop();
  const own = firefox
    ? {
        browser: "firefox",
        executablePath: find("firefox-esr", "firefox"),
        extraPrefsFirefox: {
          "layout.css.devPixelsPerPx": `${density}`,
          "layout.frame_rate": unpaced ? 2000 : -1,
          // This mode pretends to have the focus, and turns dead keys off.
          "focusmanager.testmode": !windowed,
        },
      }
    : {
        executablePath: find("chromium"),
        args: [
          "--disable-gpu", "--autoplay-policy=document-user-activation-required",
          `--force-device-scale-factor=${density}`, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
          ...(unpaced ? ["--disable-frame-rate-limit", "--disable-gpu-vsync"] : []),
        ],
      };
  const env = windowed ? desktop.env : process.env;
  const browser = await puppeteer.launch({ ...own, env, headless: !windowed, defaultViewport: null, timeout: 120_000 });
  running = { kind, browser };
  return browser;
}

async function stopBrowser() {
  await running?.browser.close();
  running = undefined;
}

// Polls until `look` gives something true, and returns that.
export async function until(what, look, seconds = 30) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(20)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`waited ${seconds} s for ${what}`);
}

// Opens a game for the length of test `t`. `prepare` runs in the page before it, `extra` ends its HTML, `above` comes
// before its frame, and `edit` may change any file on its way.
export async function open(t, name, options = {}) {
  const { size = [800, 450], density = 1, touch = false, framed = false, windowed = false } = options;
  const browser = await browserFor(options);
  const context = await browser.createBrowserContext();
  t.after(() => browser.connected && context.close(), LIMIT);
  const page = await context.newPage();
  const resize = (width, height) => page.setViewport({ width, height, deviceScaleFactor: density, hasTouch: touch });
  if (!windowed) await resize(...size);
  const cdp = firefox || (await page.createCDPSession());
  const lines = [];
  const errors = [];
  page.on("console", (message) => (message.type() === "log" ? lines : errors).push(message.text()));
  // Firefox reports an exception even if the page has handled it.
  page.on("pageerror", (error) => (firefox && /this is not an error/.test(error)) || errors.push(String(error)));
  await page.evaluateOnNewDocument(`
    window.mode = () => ${JSON.stringify(options.mode ?? "")};
    window.report = console.log;
    window.publish = (ticks, frames) => (window.clock = { ticks, frames, now: performance.now() });`);
  const { prepare = "" } = options;
  await page.evaluateOnNewDocument(typeof prepare === "string" ? `${prepare};` : `(${prepare})();`);

  Object.assign(games, { extra: options.extra ?? "", edit: options.edit ?? ((_, file) => file) });
  Object.assign(portal, { above: options.above ?? "", game: `${games.origin}${SUB_PATH}${name}/index.html` });
  await page.goto(framed ? `${portal.origin}/game.html` : portal.game);

  // Puppeteer's `evaluate` counts as a gesture of the user, and this does not.
  const read = async (script) => {
    const expression = `Promise.resolve((0, eval)(${JSON.stringify(script)})).then(JSON.stringify)`;
    const request = { expression, awaitPromise: true };
    const target = { context: page.mainFrame()._id };
    const answer = firefox
      ? (await browser.connection.send("script.evaluate", { ...request, target })).result
      : await cdp.send("Runtime.evaluate", request);
    assert(!answer.exceptionDetails, `${script}: ${answer.exceptionDetails?.text}`);
    return answer.result.value && JSON.parse(answer.result.value);
  };
  const picture = async (saveAs) => {
    const png = Buffer.from(await page.screenshot({ captureBeyondViewport: false }));
    const folder = join(site, "screenshots", process.env.BROWSER);
    mkdirSync(folder, { recursive: true });
    if (saveAs) writeFileSync(join(folder, `${saveAs}.png`), png);
    return new Picture(png);
  };
  // Such as "Control+KeyR".
  const press = async (chord) => {
    const keys = chord.split("+").map((key) => (key === "Space" ? " " : key));
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys.reverse()) await page.keyboard.up(key);
  };
  return {
    page, context, cdp, lines, errors, read, resize, picture, press,
    frame: page.frames().at(-1),
    notice: () => until("a notice", () => read(`document.getElementById("onframe-notice")?.textContent`)),
  };
}

// Opens probe.rs, and waits until it runs.
export async function probe(t, options = {}) {
  const game = await open(t, "probe", options);
  const frames = () => (options.framed ? game.frame.evaluate("window.clock?.frames") : game.read("window.clock?.frames"));
  await until("the first frames", async () => (await frames()) > 2);
  game.loaded = game.lines[0];
  // What the program has reported since the last call, once it has had the time to.
  game.heard = async (pattern = /./) => {
    const before = await frames();
    await until("more frames", async () => (await frames()) > before + 3);
    return game.lines.splice(0).filter((line) => pattern.test(line));
  };
  game.typed = async () => (await game.heard(/^text/)).map((line) => line.slice("text ".length)).join("");
  game.start = await game.heard();
  return game;
}

export class Picture {
  constructor(png) {
    Object.assign(this, PNG.sync.read(png));
  }

  // 0xRRGGBB
  at(x, y) {
    return this.data.readUIntBE(4 * (y * this.width + x), 3);
  }

  // How many pixels of a rectangle have this colour, and their mean position.
  find(color, [left, top, width, height] = [0, 0, this.width, this.height]) {
    let [count, sumX, sumY] = [0, 0, 0];
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        if (this.at(x, y) === color) [count, sumX, sumY] = [count + 1, sumX + x + 0.5, sumY + y + 0.5];
      }
    }
    return { count, x: sumX / count, y: sumY / count };
  }
}
