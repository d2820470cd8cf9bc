// Writing a lesson, sending it, answering it and collecting the codes.

import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { formExport, packed, QUIZ } from "./codes.mjs";
import {
  button,
  expect,
  faults,
  field,
  frames,
  host,
  ink,
  open,
  PHONE,
  read,
  SCRIPT,
  SITE,
  saved,
  settled,
  shows,
  swipe,
  test,
} from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");
const heading = (page) => page.locator(".telling h2");
const HOSTILE = `<img src=x onerror="throw 1"> </script> ![a](https://elsewhere.test/a.png)`;
const quiz = (rest = "page=1") => `${packed(QUIZ)}&${rest}`;

async function paste(box, text) {
  await box.evaluate((it, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    it.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true }));
  }, text);
}

/** Presses Present, and gives the markup as it stands the moment that the layout changes. */
const firstProjected = (page) =>
  button(page, "Present").evaluate((present) => {
    const lens = present.closest(".lens");
    const projected = new Promise((done) => {
      const look = () => lens.matches(".presenting") && done(lens.innerHTML);
      new MutationObserver(look).observe(lens, { attributes: true });
    });
    present.click();
    return projected;
  });

test("a lesson is written, sent by link and by file, answered on a phone, and collected", async ({ page }) => {
  await open(page);
  await button(page, "Share").click();
  await button(page, "Add to lesson").click();
  await field(page, "Title of the lesson").pressSequentially("Week 3");
  await field(page, "Heading").fill("Ten trials");
  await field(page, "Text").fill(`The **mean** is $\\frac{\\alpha}{\\alpha + \\beta}$. ${HOSTILE}`);
  await page.getByRole("combobox", { name: "Question" }).selectOption("number");
  await field(page, "Ask").fill("What is the mean?");
  await field(page, "After the answer, say").fill("Nine over fourteen.");
  await page.getByRole("checkbox", { name: "Trials" }).uncheck();
  await button(page, "Set up a figure").click();
  await field(page, "Trials").fill("20");
  await button(page, "Add to lesson").click();
  await field(page, "Heading").fill("Twenty trials");
  await page.getByRole("combobox", { name: "Question" }).selectOption("choice");
  await field(page, "Ask").fill("Which way?");
  await button(page, "Send").click();
  await expect(page.getByRole("dialog")).toContainText("at least two options");
  for (const words of ["Up", "Sideways", "Down"]) {
    await button(page, "Add an option").click();
    await expect(page.locator('.table [type="text"]:focus')).toHaveValue("");
    await page.keyboard.type(words);
  }
  await page.getByRole("checkbox", { name: "Option 3 is right" }).check();
  await button(page, "Remove option 2").click();
  await button(page, "Up").click();
  await button(page, "Remove").click();
  await page.keyboard.press("Control+z");

  await page.reload();
  await button(page, "Edit").click();
  await expect(page.getByRole("list", { name: "Pages" }).getByRole("button")).toHaveText([
    "1. Twenty trials",
    "2. Ten trials",
  ]);
  const text = await saved(page, "Save as text");
  expect(readFileSync(text, "utf8")).toMatch(/@choice \[\w+\] Which way\?\n@wrong \[\w+\] Up\n@right \[\w+\] Down\n/);
  await button(page, "Send").click();
  const [link, file] = [await field(page, "Link").inputValue(), pathToFileURL(await saved(page, "One HTML file")).href];

  const codes = [];
  await page.setViewportSize(PHONE.viewport);
  for (const [address, name, option, number] of [
    [link, "=First", "Down", "9/14"],
    [file, "Second", "Up", "0.7"],
  ]) {
    await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page).toHaveTitle("Week 3 · Bayes Lens");
    await page.getByRole("radio", { name: option }).check();
    await button(page, "Answer").click();
    await button(page, "Next").click();
    await expect(page.locator(".telling")).toContainText(HOSTILE);
    await expect(page.locator(".telling mfrac")).toBeVisible();
    await expect(page.locator(".lens img, .lens a")).toHaveCount(0);
    expect(await page.locator(".lens").innerHTML()).not.toMatch(/0\.643|Beta\(9, 5\)|fourteen/);
    await field(page, "What is the mean?").fill(number);
    await page.keyboard.press("Enter");
    await expect(page.locator(".outcome")).toContainText(name === "Second" ? "Not quite." : "Right.");
    await expect(page.locator(".outcome")).toBeFocused();
    await expect(page.getByRole("slider")).toHaveCount(3);
    await page.reload();
    await button(page, "Answer again").click();
    await field(page, "What is the mean?").fill("0.64");
    await button(page, "Answer").click();
    await button(page, "Next").click();
    await page.getByLabel("Your name").fill(name);
    await frames(page);
    codes.push(await field(page, "Your code").inputValue());
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  }
  expect(Math.max(...codes.map((it) => it.length))).toBeLessThan(150);

  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(link);
  await button(page, "Share").click();
  await button(page, "Collect answers").click();
  await paste(page.locator("#codes"), [codes[0], codes[0].slice(0, -3), codes[0], `here: ${codes[1]}.`].join("\n"));
  await expect(page.locator(".report p")).toHaveText(["Added 2 students.", /Line 2.*damaged/, /Line 3.*repeat/]);
  await page.reload();
  const rows = readFileSync(await saved(page, "Save every answer as CSV"), "utf8").split("\r\n");
  expect(rows[1]).toBe(`"'=First","",2,2,"Down",1,"Down",1,${9 / 14},1,0.64,1`);
  expect(rows[2]).toBe(`"Second","here: .",2,0,"Up",0,"Up",0,0.7,0,0.64,1`);
  await page.getByLabel("Show names").check();
  await expect(page.getByRole("rowheader", { name: "Second" })).toBeVisible();
  await paste(page.locator("#codes"), `Third ${codes[0].slice(0, -3)}`);
  await expect(page.getByRole("rowheader", { name: "Line 1: Third" })).toBeVisible();
  const projected = await firstProjected(page);
  expect(projected).toContain("2 students");
  expect(projected).not.toMatch(/Second|Third|damaged/);
  await page.keyboard.press("PageDown");
  await expect(sentence(page)).toHaveText("1 of 2 (50%) chose rightly.");
  await page.keyboard.press("PageDown");
  await button(page, "Latest answers").click();
  await expect(sentence(page)).toContainText("2 of 2 (100%) were close enough");

  await open(page);
  await page.locator("[type=file]").setInputFiles(text);
  await expect(field(page, "Title of the lesson")).toHaveValue("Week 3");
});

test("a form's export is dropped on the class view, which draws every guess and prior", async ({ page }) => {
  await open(page, quiz("collect=yes"));
  const dataTransfer = await page.evaluateHandle((text) => {
    const files = new DataTransfer();
    files.items.add(new File([text], "form.csv"));
    return files;
  }, formExport(60));
  await page.locator(".course").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".report p").first()).toHaveText("Added 60 students.");
  for (const [stop, words] of [
    ["4. The curve", /of 60 .* wider/],
    ["5. Your prior", /After 7 successes in 10 trials/],
  ]) {
    await page.getByLabel("Page").selectOption(stop);
    await page.getByLabel("Show the posterior").check();
    await expect(sentence(page)).toContainText(words);
    await frames(page);
    expect(await ink(page.locator("canvas"))).toBeGreaterThan(30_000);
  }
});

test("a clicker runs through stages, answers and pages, and Back through the pages", async ({ page }) => {
  await open(page, quiz());
  await button(page, "Present").click();
  await settled(page);
  for (const words of ["Where will the posterior lie?", "about 64%", "once you have answered", "about 64%"]) {
    await page.keyboard.press("PageDown");
    await expect(sentence(page)).toContainText(words);
  }
  await expect(page.locator("label.right")).toContainText("Between a half and 0.7");
  await button(page, "Exit").click();
  await expect(button(page, "Answer")).toBeVisible();
  await page.goBack();
  await expect(heading(page)).toHaveText("The tosses");
});

test("the handout has every page with its figure, and no answers", async ({ page }) => {
  await open(page, quiz());
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".handout h2")).toHaveText([/tosses/, /way/, /mean/, /curve/, /prior/]);
  await expect(page.locator(".handout svg")).toHaveCount(5);
  await expect(page.locator(".course")).toBeHidden();
  expect((await page.locator(".handout section:has(.asked)").allTextContents()).join()).not.toMatch(
    /Beta\(9, 5\)|compromise/,
  );
});

test("a lesson works as one element under the documented policy, and in a frame without storage", async ({ page }) => {
  const policy = String(read("docs/embedding.md")).match(/Content-Security-Policy: (.*)/)[1];
  await open(page, quiz());
  await button(page, "Share").click();
  await host(page, await field(page, "Element code").inputValue(), { "content-security-policy": policy });
  await button(page, "Show the data").click();
  await shows(page, "7 successes in 10 trials");
  await expect(page).toHaveURL(/host.html$/);

  await host(
    page,
    `${SCRIPT}<iframe sandbox="allow-scripts" width="900" height="540" src="${SITE}index.html#${quiz("page=3")}"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  await field(frame, "What is the posterior mean?").fill("0.64");
  await button(frame, "Answer").click();
  await frame.getByLabel("Page").selectOption("The end");
  await expect(frame.locator(".course")).toContainText(/answered 1 of 4.*A reload here would lose/);
});

test("a released lesson is mended in the editor, and takes the codes from before and after", async ({ page }) => {
  await open(page);
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "quiz.txt", mimeType: "text/plain", buffer: Buffer.from(QUIZ) });
  await field(page, "Title of the lesson").fill("Seven out of ten");
  await button(page, "2. Which way").click();
  await field(page, "Option 1").fill("Below one half");
  await field(page, "Option 2").fill("Between a half and 0.70");
  await button(page, "Move option 3 up").click();
  await button(page, "Move option 2 up").click();
  await button(page, "Preview").click();
  await page.getByRole("radio", { name: "Between" }).check();
  await button(page, "Submit").click();
  await expect(page.locator(".outcome")).toContainText("Right.");
  await page.getByLabel("Page").selectOption("The end");
  const newer = await field(page, "Your code").inputValue();
  await button(page, "Share").click();
  await button(page, "Collect answers").click();
  await paste(page.locator("#codes"), `${formExport(5)}\n${newer}`);
  await expect(page.locator(".report p").first()).toHaveText("Added 6 students.");
  await button(page, "Next").click();
  await expect(sentence(page)).toHaveText("4 of 6 (67%) chose rightly.");
});

test("a student is told to save the code where storage is shared with other files or may be erased", async ({
  page,
}) => {
  const answer = async (scope) => {
    await field(scope, "What is the posterior mean?").fill("0.64");
    await button(scope, "Answer").click();
    await expect(scope.locator(".outcome")).toContainText("Right.");
    await scope.getByLabel("Page").selectOption("The end");
    return scope.locator(".task");
  };
  await open(page, quiz("page=3"));
  await expect(await answer(page)).not.toContainText("Save the code");
  await button(page, "Share").click();
  const file = pathToFileURL(await saved(page, "One HTML file")).href;

  await page.addInitScript(() => Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." }));
  await page.reload();
  await expect(page.locator(".task")).toContainText("after a week without a visit");

  const body = `<iframe width="900" height="540" src="${SITE}index.html#${quiz("page=3")}"></iframe>`;
  await page.route("https://campus.course.test/", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.evaluate(() => localStorage.clear());
  await page.goto("https://campus.course.test/");
  await expect(await answer(page.frameLocator("iframe"))).toContainText("Inside another site");

  await page.goto(file);
  await page.getByLabel("Page").selectOption("3. The mean");
  await expect(await answer(page)).toContainText("Other files that you open");
});

test("the library has a picture for every lesson and example", async ({ page }) => {
  await open(page);
  await button(page, "Library").click();
  await page.locator(".cards").first().waitFor();
  const cards = await page.locator(".cards > a").all();
  expect(cards.length).toBeGreaterThan(30);
  for (const card of cards) {
    await card.scrollIntoViewIfNeeded();
    await expect
      .poll(() => ink(card.locator("canvas")), { message: await card.textContent(), timeout: 30_000 })
      .toBeGreaterThan(500);
  }
  await page.getByRole("link", { name: /^Thinking like a Bayesian/ }).click();
  await expect(page).toHaveURL(/#v=3&lesson=thinking&page=1&end$/);
});

for (const file of readdirSync("src/lesson/shipped")) {
  test(`a projector shows every option without scrolling: ${file}`, async ({ page }) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await open(page, `lesson=${file.split(".")[0]}`);
    await button(page, "Present").click();
    const pages = readFileSync(`src/lesson/shipped/${file}`, "utf8")
      .split(/^## |^@part/m)
      .slice(1);
    for (const [index, text] of pages.entries()) {
      if (!text.includes("@choice")) continue;
      await page.getByLabel("Page").selectOption(`${index}`);
      await settled(page);
      await expect(page.locator("[role=radiogroup]"), `page ${index + 1}`).toBeInViewport({ ratio: 1 });
    }
  });
}

test("a bar covers its terms, brackets stretch, and cases keep their gap among aligned lines", async ({ page }) => {
  const tex = String.raw`\begin{aligned} \overline{x+y} &= \begin{cases} 1 & a \\ 0 & b \end{cases} \end{aligned}`;
  await open(page, packed(`@lesson 2\n@id a\n## A\n$$${tex}$$`));
  await expect(page.locator(".overline")).toHaveText("x+y");
  await expect(page.locator(".overline")).toHaveCSS("border-top-style", "solid");
  await expect(page.locator(".cases mtd").first()).not.toHaveCSS("padding-right", "0px");
  await expect(page.locator(".telling math").first()).toHaveCSS("font-family", /Cambria Math.*, math$/);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a question that starts out of sight is offered before Skip", async ({ page }) => {
    await open(page, "lesson=pooling&page=2");
    await button(page, "Question ↓").tap();
    await expect(button(page, "Answer")).toBeInViewport();
    await expect(button(page, "Skip")).toBeVisible();
  });

  test("the verdict is in sight below the pinned figure", async ({ page }) => {
    await open(page, "lesson=pooling");
    await page.getByRole("radio", { name: "Player A" }).check();
    await page.locator(".commit .primary").tap();
    await settled(page);
    await frames(page);
    const verdict = page.locator(".outcome > p").first();
    await expect(verdict).toBeInViewport({ ratio: 1 });
    const figure = await page.locator(".stage").boundingBox();
    expect((await verdict.boundingBox()).y).toBeGreaterThanOrEqual(figure.y + figure.height);
  });

  test("the bare page offers the first lesson, whose guess is sketched with a finger", async ({ page }) => {
    await open(page, "");
    await page.getByRole("link", { name: "five-minute lesson" }).tap();
    await expect(heading(page)).toBeFocused();
    await expect(page.getByRole("slider")).toBeInViewport({ ratio: 1 });
    await page.getByLabel("Page").selectOption("8. Your turn");
    await button(page, "Sketch").tap();
    await settled(page);
    const box = await page.locator("canvas").boundingBox();
    await swipe(page, [box.x + 0.62 * box.width, box.y + 0.4 * box.height], [0.2 * box.width, 0]);
    // Chromium takes a tap just after a swipe for stopping a fling.
    await page.waitForTimeout(600);
    await button(page, "Answer").tap();
    await expect(sentence(page)).toContainText(/Your guess shares [5-8]\d%/);
    await button(page, "Close").tap();
    await expect(button(page, "+ Head")).toBeVisible();
  });
});

for (const [name, options] of [
  ["light", {}],
  ["dark, on a phone", { ...PHONE, colorScheme: "dark" }],
]) {
  test.describe(name, () => {
    test.use(options);

    test("axe-core finds nothing in a lesson, its class view or its editor", async ({ page }) => {
      const check = async (screen) => {
        await settled(page);
        expect(await faults(page), screen).toEqual([]);
      };
      await open(page, quiz("page=2"));
      await page.getByRole("radio").first().check();
      for (const label of ["Answer", "Next", "Skip", "Skip", "Skip", "Start again", "Share", "Collect answers"]) {
        await check(`before ${label}`);
        await button(page, label).click();
      }
      await paste(page.locator("#codes"), formExport(3));
      await page.getByLabel("Show names").check();
      for (const label of ["Next", "Close", "Share", "Add to lesson", "Set up a figure", "Hide"]) {
        await check(`before ${label}`);
        await button(page, label).click();
      }
    });
  });
}
