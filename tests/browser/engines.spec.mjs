// The checks of inside.js in each browser engine, which must all find the same.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, open, read, test } from "./fixtures.mjs";

const POLICY = String(read("docs/embedding.md")).match(/Content-Security-Policy: (.*)/)[1];
const FILES = {
  "": '<!doctype html><meta charset="utf-8"><body><script type="module" src="inside.js"></script>',
  "inside.js": read("tests/browser/inside.js"),
  "index.html": read("dist/index.html"),
  ...Object.fromEntries(readdirSync("dist/parts").map((name) => [name, read(`dist/parts/${name}`)])),
};

/** Serves the checks to the browser that `command` starts, and gives their results. */
async function run(command) {
  const server = createServer(async (request, response) => {
    const name = request.url.split("/").pop();
    if (name === "results") server.emit("results", JSON.parse(await text(request)));
    if (request.url.startsWith("/strict")) response.setHeader("content-security-policy", POLICY);
    response.setHeader("content-type", name.endsWith(".js") ? "text/javascript" : "text/html").end(FILES[name]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const profile = test.info().outputPath("profile");
  mkdirSync(profile);
  writeFileSync(`${profile}/user.js`, 'user_pref("network.dns.disabled", true);');
  const [program, ...options] = command(profile);
  const browser = spawn(program, [...options, `http://127.0.0.1:${server.address().port}/`], {
    detached: true,
    stdio: "ignore",
  });
  try {
    return (await once(server, "results", { signal: AbortSignal.timeout(200_000) }))[0];
  } finally {
    process.kill(-browser.pid);
    server.close().closeAllConnections();
  }
}

const { CHROMIUM, FIREFOX, WEBKIT } = process.env;
const asRoot = process.getuid?.() === 0;
const ENGINES = [
  [
    "Chromium",
    CHROMIUM,
    (profile) => [
      CHROMIUM,
      "--headless",
      "--window-size=1280,800",
      "--remote-debugging-port=0",
      "--disable-background-networking",
      "--disable-component-update",
      `--user-data-dir=${profile}`,
      ...(asRoot ? ["--no-sandbox"] : []),
    ],
  ],
  ["Firefox", FIREFOX, (profile) => [FIREFOX, "--headless", "--no-remote", "--profile", profile]],
  ["WebKit", WEBKIT, () => ["xvfb-run", "--auto-servernum", WEBKIT]],
];

for (const [name, program, command] of ENGINES) {
  test(`${name} draws, takes touch and pastes, replays seeds, and works with a worker or none`, async ({ page }) => {
    test.skip(!program, `${name} is not installed`);
    test.slow();
    const sentence = async (scenario) => {
      await open(page, scenario);
      return page.locator(".sentence").textContent();
    };
    const logistic = await sentence("model=logistic");
    const { colours, ...results } = await run(command);
    expect(results).toEqual({
      slider: expect.stringContaining("about 79%"),
      isPaintedBy: { scroll: false, stroke: true },
      seeded: await sentence("view=compare&compare=repeated&seed=5"),
      chains: await sentence("view=compute&method=metropolis&watch=traces&seed=5"),
      inWorker: logistic,
      withoutWorker: logistic,
      pastedAndReloaded: expect.stringContaining("(Score) is about"),
      lessonAnsweredAndReloaded: "Right.",
      addressAfterQuickSteps: "step=230",
    });
    expect(colours).toBeGreaterThan(100);
  });
}
