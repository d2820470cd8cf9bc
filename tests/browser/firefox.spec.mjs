// Playwright cannot drive a stock Firefox, so the page runs its own checks and prints the result.

import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, open, ROOT, test } from "./fixtures.mjs";

const SEEDED = "view=compare&compare=repeated&seed=5";

async function smoke(seeded) {
  const lens = document.querySelector("bayes-lens");
  const until = async (text) => {
    const sentence = () => lens.shadowRoot.querySelector(".sentence")?.textContent ?? "";
    while (!sentence().includes(text)) await new Promise(requestAnimationFrame);
    return sentence();
  };
  await until("7 successes");
  const slider = lens.shadowRoot.querySelector("[data-id=successes] [type=range]");
  slider.value = 9;
  slider.dispatchEvent(new Event("input"));
  const moved = await until("9 successes");
  const canvas = lens.shadowRoot.querySelector("canvas");
  const colours = new Set(
    new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer),
  );
  lens.scenario = seeded;
  return { moved, drawn: colours.size > 100, seeded: await until("long run") };
}

test("Firefox draws, follows a slider and makes the same random draws as Chromium", async ({ page }) => {
  const [profile, file] = ["profile", "smoke.html"].map((name) => test.info().outputPath(name));
  mkdirSync(profile);
  writeFileSync(
    `${profile}/user.js`,
    'user_pref("browser.dom.window.dump.enabled", true); user_pref("network.dns.disabled", true);',
  );
  const report = `(${smoke})("${SEEDED}").then((it) => dump("RESULT" + JSON.stringify(it) + "\\n"))`;
  writeFileSync(
    file,
    `<!doctype html><meta charset="utf-8"><bayes-lens></bayes-lens><script src="${ROOT}dist/bayeslens.js"></script><script>${report}</script>`,
  );
  const firefox = spawn(process.env.FIREFOX, [
    "--headless",
    "--no-remote",
    "--profile",
    profile,
    pathToFileURL(file).href,
  ]);
  let output = "";
  firefox.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
  });
  try {
    await expect.poll(() => output, { timeout: 60_000 }).toMatch(/RESULT.*\n/);
  } finally {
    firefox.kill();
  }
  const result = JSON.parse(output.match(/RESULT(.*)/)[1]);
  expect(result).toMatchObject({ moved: expect.stringContaining("0.786"), drawn: true });
  await open(page, SEEDED);
  await expect(page.locator(".sentence")).toHaveText(result.seeded);
});
