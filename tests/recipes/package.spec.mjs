// The packages, installed outside the checkout. Those from git hold the last commit.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, ink, ROOT, read, test } from "../browser/fixtures.mjs";

const inCheckout = (path) => fileURLToPath(new URL(path, ROOT));
let folder;
const run = (command) => execSync(command, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
const write = (name, text) => writeFileSync(join(folder, name), text);

test.setTimeout(600_000);
test.beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "bayes-lens-"));
});
test.afterEach(() => rmSync(folder, { recursive: true }));

async function expectFigure(page, path) {
  await page.goto(pathToFileURL(join(folder, path)).href);
  await expect(page.locator(".sentence")).toContainText("about 64%");
  expect(await ink(page.locator("canvas"))).toBeGreaterThan(20_000);
}

for (const [name, source] of [
  ["the tarball", String(read("docs/functions.md")).match(/npm install (\S+\.tgz)/)[1]],
  ["git", `git+${ROOT}`],
]) {
  test(`installed from ${name}, the functions answer in Node.js, are typed, and the element draws`, async ({
    page,
  }) => {
    write("package.json", "{}");
    cpSync(inCheckout("package"), join(folder, "package"), { recursive: true });
    run(`npm install "${source}"`);
    write(
      "use.mts",
      'import { ready, update } from "bayes-lens"; await ready; export const next: string | null = update("").posterior;',
    );
    run(`"${inCheckout("node_modules/.bin/tsc")}" --strict --module nodenext --target es2022 use.mts`);
    expect(run(`node -e 'import("./use.mjs").then((it) => console.log(it.next))'`)).toBe("beta(9,5)");
    expect(
      run(
        `node -e 'const it = require("bayes-lens"); it.ready.then(() => console.log(it.predictive("").mean.toFixed(6)))'`,
      ),
    ).toMatch(/^6.428571/);
    write(
      "page.html",
      '<!doctype html><script src="node_modules/bayes-lens/dist/bayeslens.js"></script><bayes-lens></bayes-lens>',
    );
    await expectFigure(page, "page.html");
  });
}

test("the zip is the site", async ({ page }) => {
  run(`python -m zipfile --extract "${inCheckout("package/bayes-lens-site.zip")}" .`);
  await expectFigure(page, "index.html");
});

test("the crate works as a git dependency", () => {
  mkdirSync(join(folder, "src"));
  write("Cargo.toml", `[package]\nname = "user"\nedition = "2024"\n[dependencies]\nbayes-lens = { git = "${ROOT}" }\n`);
  write("src/main.rs", 'fn main() { println!("{}", bayes_lens::update("").unwrap().posterior.unwrap()); }');
  expect(run("cargo run --quiet")).toBe("beta(9,5)");
});
