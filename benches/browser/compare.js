// Frames of 1280x720 as fast as the browser will show them, drawn by onframe and by Canvas 2D with no GPU.
// Run it with `bash .ci/web bench`. CPU time is that of all the browser's processes, so Linux only.
import { readdirSync, readFileSync } from "node:fs";
import { open, sleep, test, until } from "../../tests/browser/harness.js";

// Runs in the page.
function setUp(scene, count, ours) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const list = Array.from({ length: count }, () => [random() * 1200, random() * 700, random(), random(), (random() * 2 ** 24) | 0]);
  // A ball with a soft edge.
  const pixels = new Uint8ClampedArray(32 * 32 * 4);
  for (let at = 0; at < 32 * 32; at++) {
    const [x, y] = [at % 32, at >> 5];
    pixels.set([8 * x, 8 * y, 200, 255 * (16 - Math.hypot(x - 15.5, y - 15.5))], 4 * at);
  }
  Object.assign(window, {
    drawn: 0,
    scene: () => scene,
    objects: () => new Float32Array(list.flat()),
    sprite_pixels: () => new Uint8Array(pixels),
    count_frame: () => drawn++,
  });
  if (ours) return;

  addEventListener("load", async () => {
    document.body.innerHTML = `<canvas width="1280" height="720" style="position:fixed;inset:0"></canvas>`;
    const context = document.querySelector("canvas").getContext("2d", { alpha: false });
    const sprite = await createImageBitmap(new ImageData(pixels, 32));
    const colors = list.map((object) => `#${object[4].toString(16).padStart(6, "0")}`);
    Object.assign(context, { font: "16px Inter, sans-serif", textBaseline: "top", lineWidth: 2 });
    const draw = {
      sprites: (x, y) => context.drawImage(sprite, x | 0, y | 0),
      circles(x, y, a, b, color) {
        context.fillStyle = color;
        context.beginPath();
        context.arc(x, y, 4 + 16 * a, 0, 2 * Math.PI);
        context.fill();
      },
      lines(x, y, a, b, color) {
        context.strokeStyle = color;
        context.beginPath();
        context.moveTo(x, y);
        context.lineTo(x + (a - 0.5) * 160, y + (b - 0.5) * 160);
        context.stroke();
      },
      text(x, y, a, b, color, shift) {
        context.fillStyle = color;
        context.fillText(`Score ${(a * 1e5 + shift) | 0}`, x, y);
      },
    }[scene];
    (function frame() {
      const shift = count_frame() % 64;
      context.fillStyle = "#000";
      context.fillRect(0, 0, 1280, 720);
      list.forEach(([x, y, a, b], at) => draw(x + shift, y, a, b, colors[at], shift));
      requestAnimationFrame(frame);
    })();
  });
}

// The milliseconds that a process and all under it have run for.
function cpuTime(pid) {
  let total = 0;
  try {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const read = (file) => readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8");
      total += parseInt(read("schedstat")) / 1e6;
      for (const child of read("children").match(/\d+/g) ?? []) total += cpuTime(child);
    }
  } catch {
    // It has just ended.
  }
  return total;
}

async function measure(t, scene, count, ours) {
  const prepare = `(${setUp})("${scene}", ${count}, ${ours})`;
  const edit = (path, file) => (ours ? file : "<!doctype html><body>");
  const game = await open(t, "bench", { size: [1280, 720], unpaced: true, prepare, edit });
  await until("the first frames", () => game.read("drawn > 30"));
  await sleep(500);
  const look = async () => [await game.read("drawn"), performance.now(), cpuTime(game.page.browser().process().pid)];
  const before = await look();
  await sleep(2000);
  const [frames, wall, cpu] = (await look()).map((now, at) => now - before[at]);
  await game.picture(`${count} ${scene} by ${ours ? "onframe" : "Canvas 2D"}`);
  await game.page.close();
  return [wall / frames, cpu / frames];
}

for (const [scene, usual] of [["sprites", 2000], ["circles", 2000], ["lines", 2000], ["text", 500]]) {
  for (const count of [usual / 10, usual, usual * 10]) {
    test(`${count} ${scene}`, async (t) => {
      const [ours, theirs] = [await measure(t, scene, count, true), await measure(t, scene, count, false)];
      const row = (at) => `${ours[at].toFixed(2)} ms against ${theirs[at].toFixed(2)}, ${(theirs[at] / ours[at]).toFixed(2)}x`;
      t.diagnostic(`a frame: ${row(0)}; in CPU time: ${row(1)}`);
    });
  }
}
