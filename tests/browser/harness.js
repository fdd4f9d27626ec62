// Serves $SITE on 127.0.0.1 as itch.io would, and opens its games in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test as nodeTest } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export { sleep };
export const site = process.env.SITE;

// A browser that never answers must fail a test, not hang the run.
const LIMIT = { timeout: 120_000 };
export const test = (name, body) => nodeTest(name, LIMIT, body);

const SUB_PATH = "/html/4711/";
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };
const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--mute-audio", "--hide-scrollbars",
  "--autoplay-policy=document-user-activation-required", "--remote-debugging-port=0",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

let games, portal, running;

async function serve(respond) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    try {
      const body = respond(url);
      response.writeHead(200, { "content-type": TYPES[extname(url.pathname)] }).end(body);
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
    return url.pathname.endsWith(".html") ? file + games.extra : file;
  });
  // Another origin, with a page that could scroll.
  portal = await serve(
    () => `<!doctype html><link rel="icon" href="data:,"><body style="margin:0;height:5000px">
      <iframe src="${portal.game}" allow="fullscreen; gamepad" style="border:0;width:100vw;height:100vh"></iframe>`,
  );
});

after(async () => {
  for (const server of [games, portal]) server.close().closeAllConnections();
  await stopBrowser();
});

// A density that is only emulated lays pages out differently, so each has a browser of its own.
async function browserAt(density) {
  if (running?.density === density) return running.browser;
  await stopBrowser();
  // Chromium writes to it for a while after it has exited, so it is left for the next run to clear.
  const profile = mkdtempSync(join(site, "profile-"));
  const executable = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const flags = [...FLAGS, `--force-device-scale-factor=${density}`, `--user-data-dir=${profile}`];
  running = { density, child: spawn(executable, [...flags, "about:blank"], { stdio: "ignore" }) };
  const port = await until("Chromium to start", () => {
    try {
      return parseInt(readFileSync(join(profile, "DevToolsActivePort"), "utf8"));
    } catch {}
  });
  // Playwright's own launch would make every tab believe that it is in front.
  return (running.browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true }));
}

async function stopBrowser() {
  if (running?.child.kill()) await once(running.child, "exit");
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

// Opens a game for the length of test `t`. `prepare` runs in the page before it, and `extra` ends its HTML.
export async function open(t, name, options = {}) {
  const { size = [800, 450], density = 1, touch = false, framed = false, realTab = false } = options;
  const browser = await browserAt(density);
  const context = realTab
    ? browser.contexts()[0]
    : await browser.newContext({
        viewport: { width: size[0], height: size[1] },
        deviceScaleFactor: density,
        hasTouch: touch,
      });
  const page = await context.newPage();
  t.after(() => (realTab ? stopBrowser() : context.close()), LIMIT);
  const cdp = await context.newCDPSession(page);
  const lines = [];
  const errors = [];
  page.on("console", (message) => (message.type() === "log" ? lines : errors).push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.addInitScript((mode) => {
    Object.assign(window, {
      mode: () => mode,
      report: console.log,
      publish: (ticks, frames) => (window.clock = { ticks, frames, now: performance.now() }),
    });
  }, options.mode ?? "");
  if (options.prepare) await page.addInitScript(options.prepare);

  games.extra = options.extra ?? "";
  portal.game = `${games.origin}${SUB_PATH}${name}/index.html`;
  await page.goto(framed ? `${portal.origin}/game.html` : portal.game);

  // Playwright's `evaluate` counts as a gesture of the user, and this does not.
  const read = async (expression) =>
    (await cdp.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
  return {
    page, context, lines, errors, read,
    frame: page.frames().at(-1),
    picture: async (saveAs) =>
      new Picture(await page.screenshot({ path: saveAs && join(site, "screenshots", `${saveAs}.png`) })),
    // Each finger is [x, y, id].
    touch: (type, ...fingers) =>
      cdp.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y, id = 0]) => ({ x, y, id })) }),
    key: (event) => cdp.send("Input.dispatchKeyEvent", event),
    mouse: (event) => cdp.send("Input.dispatchMouseEvent", event),
    notice: () => until("a notice", () => read(`document.getElementById("onframe-notice")?.textContent`)),
  };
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
