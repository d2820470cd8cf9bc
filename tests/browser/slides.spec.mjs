// Presenting, drawing by touch, printing, and the notices that travel with a saved page.

import { readFileSync } from "node:fs";
import { button, expect, host, ORIGIN, open, PHONE, read, SITE, saved, settled, test } from "./fixtures.mjs";

async function present(page, scenario) {
  await open(page, scenario);
  await button(page, "Present").click();
  await page.locator(".presenting").waitFor();
  await settled(page);
}

test("Present sets the bare page's welcome as a paragraph", async ({ page }) => {
  await present(page, "");
  const wordsInLine = await page.locator(".welcome").evaluate((welcome) => {
    const lines = welcome.clientHeight / Number.parseFloat(getComputedStyle(welcome).lineHeight);
    return welcome.textContent.split(" ").length / lines;
  });
  expect(wordsInLine).toBeGreaterThan(3.5);
});

// Projectors of 1280×720 and 1024×768 at 200% zoom, and a phone.
for (const viewport of [{ width: 640, height: 360 }, { width: 512, height: 384 }, PHONE.viewport]) {
  test.describe(`at ${viewport.width}×${viewport.height}`, () => {
    test.use({ viewport });

    test("Present leaves the plot two fifths of the height, and Exit in sight", async ({ page }) => {
      for (const scenario of ["", "example=births", "view=decide&decide=point"]) {
        await present(page, scenario);
        expect((await page.locator(".stage").boundingBox()).height, scenario).toBeGreaterThan(0.4 * viewport.height);
        await expect(button(page, "Exit")).toBeInViewport({ ratio: 1 });
      }
    });
  });
}

test.describe("on a phone", () => {
  test.use(PHONE);

  for (const lean of [0, 20]) {
    test(`a stroke that starts upwards, leaning by ${lean}px, paints from its start`, async ({ page }) => {
      await open(page, "prior=drawn(0:1,1:1)");
      const rise = Array.from({ length: 11 }, (_, step) => ({ x: 120 + (lean * step) / 10, y: 280 - 12 * step }));
      const across = Array.from({ length: 10 }, (_, step) => ({ x: 150 + 10 * step, y: 160 }));
      const devtools = await page.context().newCDPSession(page);
      for (const [step, point] of [...rise, ...across].entries()) {
        await devtools.send("Input.dispatchTouchEvent", {
          type: step ? "touchMove" : "touchStart",
          touchPoints: [point],
        });
      }
      await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await expect(page).not.toHaveURL(/drawn\(0:1,1:1\)/);
      expect(await page.evaluate(() => scrollY)).toBe(0);
    });
  }
});

/** Whether a frame's figure is on its first page of paper, with nothing that stood in for it. */
async function expectFigureOnPaper(page) {
  const lens = page.frameLocator("iframe").locator("bayes-lens");
  await lens.evaluate(() => customElements.whenDefined("bayes-lens").then(() => BayesLens.ready));
  await page.emulateMedia({ media: "print" });
  await lens.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await expect(lens.locator(".outline")).toBeHidden();
  expect(await lens.locator(".paper svg").evaluate((svg) => svg.getBoundingClientRect().top)).toBe(0);
}

test("a frame that was never on screen prints its figure", async ({ page }) => {
  await host(
    page,
    `<p style="height:300vh"></p><iframe width="900" height="500" src="${SITE}index.html#view=update"></iframe>`,
  );
  await expectFigureOnPaper(page);
});

test("so does the frame in the deck", async ({ page }) => {
  await page.goto(`${ORIGIN}/examples/deck.html?print-pdf`);
  await page.locator(".pdf-page").first().waitFor();
  await expectFigureOnPaper(page);
});

test("a browser without :has() loses no other rule, and has whole sliders", async ({ page }) => {
  await open(page);
  const slider = page.getByRole("slider", { name: "Successes", exact: true });
  const before = await slider.boundingBox();
  const shared = await page.locator("bayes-lens").evaluate((lens) => {
    const lost = [];
    function drop(parent) {
      for (const [index, rule] of [...(parent.cssRules ?? [])].entries().toArray().reverse()) {
        if (!rule.selectorText?.includes(":has(")) drop(rule);
        else {
          // What is left of the list of selectors once all brackets are emptied.
          let outer = rule.selectorText;
          while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, "");
          lost.push(...outer.split(",").filter((selector) => !/:(has|not)/.test(selector)));
          parent.deleteRule(index);
        }
      }
    }
    lens.shadowRoot.adoptedStyleSheets.forEach(drop);
    return lost;
  });
  expect(shared).toEqual([]);
  expect((await slider.boundingBox()).width).toBe(before.width);
});

test("every licence is given in full, beside the script and in each HTML file", async ({ page }) => {
  const notices = String(read("dist/THIRD-PARTY.txt"))
    .split(/^==== /m)
    .slice(1);
  const grant = /Permission is hereby granted|Apache License|Redistribution and use/;
  expect(notices.filter((notice) => !grant.test(notice))).toEqual([]);
  const headings = notices.map((notice) => notice.split("\n")[0]);
  for (const name of ["plotters", "qrcodegen", "papaparse", "@e965/xlsx", "Rust's standard library", "posteriordb"]) {
    expect(
      headings.some((heading) => heading.startsWith(name)),
      name,
    ).toBe(true);
  }
  await open(page);
  await button(page, "Share").click();
  for (const file of [readFileSync(await saved(page, "One HTML file"), "utf8"), String(read("dist/bayeslens.html"))]) {
    expect(headings.filter((heading) => !file.includes(heading))).toEqual([]);
    expect(file.includes("Stan Developers and their Assignees")).toBe(true);
  }
});
