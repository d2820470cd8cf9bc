// Setting a homework, answering it, marking it, and the ways in which marks reach a course.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { ownNumber, packed } from "./codes.mjs";
import { button, expect, faults, field, host, ORIGIN, open, PHONE, read, saved, settled, test } from "./fixtures.mjs";

const WEEK_4 = String(read("tests/reference/homework.txt"));
const CANVAS = `Student,ID,SIS User ID,SIS Login ID,Section,Seeds (72)
Points Possible,,,,,10
"Ash, A",11,00501,aa@course.test,S1,
"Birch, B",12,00502,bb@course.test,S1,
"Cedar, C",13,00503,cc@course.test,S1,
"Doe, D",14,00504,dd@course.test,S1,`;
const MOODLE = `First name,Last name,ID number,Email address
C,Cedar,503,cc@course.test
A,Ash,501,aa@course.test`;

const textOf = (link) => String(inflateSync(Buffer.from(link.match(/lesson=1\.([\w-]+)/)[1], "base64url")));
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const rowsOf = (path) => readFileSync(path, "utf8").trim().split("\r\n");

async function reopen(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page);
}

/** The seeds sown and sprouted, as the page tells them. */
async function seeds(scope) {
  await expect(scope.locator(".telling")).toContainText(/Of \d+ seeds/);
  const [, n, k] = (await scope.locator(".telling").textContent()).match(/Of (\d+) seeds, (\d+) sprout/);
  return { n: Number(n), k: Number(k) };
}

async function signIn(page, id) {
  await page.locator("#student").fill(id);
  await button(page, "Start").click();
}

async function answer(scope, prompt, text) {
  await scope.getByRole("textbox", { name: prompt }).fill(text);
  await button(scope, "Answer").click();
  await expect(scope.locator(".outcome")).toContainText("Saved.");
  await button(scope, "Next").click();
}

/** Gives the students' link, and the instructor's file. */
async function setHomework(page) {
  await open(page, "prior=beta(2,2)&successes=7&trials=10");
  await button(page, "Share").click();
  await button(page, "Add to lesson").click();
  await field(page, "Title of the lesson").fill("Seeds");
  await page.getByLabel("Homework, with no key").check();
  await page.getByText("Each student’s own numbers").click();
  await field(page, "Varying numbers").fill("n from 20 to 40\nk from 15 to 30");
  await field(page, "Text").fill("Of [[n]] seeds, [[k]] sprout.");
  await field(page, "Successes, in place of 7").fill("[[k]]");
  await field(page, "Trials, in place of 10").fill("[[n]]");
  await page.getByRole("combobox", { name: "Question" }).selectOption("number");
  await field(page, "Ask").fill("What is α?");
  await page.getByRole("combobox", { name: "Right answer" }).selectOption("formula");
  await field(page, "Formula").fill("posterior_beta");
  await field(page, "After the answer, say").fill("SECRET: add [[k]].");
  await page.getByText("Points and known mistakes").click();
  await field(page, "Points").fill("3");
  await field(page, "Known mistakes").fill("k: SECRET, the prior counts.");
  await button(page, "Add a part").click();
  await page.getByRole("combobox", { name: "Question" }).selectOption("text");
  await field(page, "Ask").fill("Why?");
  await field(page, "Points").fill("2");
  await button(page, "Send").click();
  await expect(page.getByRole("dialog").locator(".refused")).toContainText(/A student may get k = \d+; n = \d+/);
  await field(page, "Varying numbers").fill("n from 20 to 40\nk from 15 to n - 2");
  await button(page, "Send").click();
  return { link: await field(page, "Link").inputValue(), own: await saved(page, "Save your copy") };
}

test("a homework is set, answered by three students, mended, marked and put into both gradebooks", async ({ page }) => {
  test.slow();
  const { link, own } = await setHomework(page);
  expect(textOf(link)).toContain("What is α?");
  expect(textOf(link)).not.toMatch(/SECRET|posterior_|@formula|@mistake/);
  const lesson = textOf(link).match(/@id (.*)/)[1];

  const form = ["Email,Code"];
  await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
  await page.setViewportSize(PHONE.viewport);
  await reopen(page, link);
  for (const [student, address, added] of [
    ["501", "aa", 2],
    ["502", "bb", 0],
    ["503", "cc", 0],
  ]) {
    await signIn(page, `00${student}`);
    const { n, k } = await seeds(page);
    expect(n).toBe(ownNumber({ lesson, student, name: "n", low: 20, high: 40 }));
    expect(k).toBe(ownNumber({ lesson, student, name: "k", low: 15, high: n - 2 }));
    await answer(page, "What is α?", `${k + added}`);
    await answer(page, "Why?", `Reason ${address}`);
    form.push(`${address}@course.test,${await field(page, "Your code").inputValue()}`);
    await page.getByLabel("Page").selectOption("0");
    await button(page, "Change").click();
  }

  // The key asked for β by mistake.
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page);
  await button(page, "Share").click();
  await button(page, "Add to lesson").click();
  await page.getByLabel("Choose a lesson’s text or HTML file").setInputFiles(own);
  await field(page, "Formula").fill("posterior_alpha");
  await button(page, "Send").click();
  expect(await field(page, "Link").inputValue()).toBe(link);
  await reopen(page, pathToFileURL(await saved(page, "Save your copy")).href);
  await button(page, "Share").click();
  await button(page, "Collect answers").click();
  await page.getByLabel("the form’s export").setInputFiles(file("form.csv", form.join("\n")));
  await expect(page.locator(".report")).toHaveText("Added 3 students.");
  await page.getByLabel("Page").selectOption("0");
  await expect(page.locator(".sentence")).toHaveText(
    "1 of 3 (33%) were close enough. The commonest mistake, which 2 students made, was to give k.",
  );
  await button(page, "Next").click();
  for (const [address, points] of Object.entries({ aa: "2", bb: "0.5", cc: "1" })) {
    await button(page.getByRole("group", { name: `Reason ${address}` }), points).click();
  }
  await page.reload();
  await expect(page.locator(".task")).toContainText("You have marked 3 of 3.");
  await page.getByLabel("Page").selectOption({ index: 0 });

  await page.getByLabel("the gradebook from Canvas").setInputFiles(file("canvas.csv", CANVAS));
  await expect(page.getByRole("row", { name: "Doe" })).toContainText("Missing");
  const canvas = rowsOf(await saved(page, "Save the gradebook, filled in"));
  expect(canvas.map((row) => row.split(",").at(-1))).toEqual(['"Seeds (72)"', "10", "10", "1", "2", ""]);
  await page.getByLabel("the gradebook from Canvas").setInputFiles(file("moodle.csv", MOODLE));
  await expect(page.getByRole("row", { name: "00502" })).toContainText("Unknown");
  expect(rowsOf(await saved(page, "Save the gradebook, filled in")).slice(1)).toEqual([
    '"C","Cedar",503,"cc@course.test",1',
    '"A","Ash",501,"aa@course.test",5',
  ]);

  await page.getByText("After the deadline:").click();
  await reopen(page, pathToFileURL(await saved(page, "The same as one HTML file")).href);
  await signIn(page, form[2].split(",")[1]);
  await expect(page.locator(".outcome")).toContainText(/You get 0 of 3 points.*SECRET, the prior counts.*SECRET: add/);
  await page.getByLabel("Page").selectOption("The end");
  await expect(page.locator(".task")).toContainText("You have 0.5 of 5 points.");
});

test("nothing that Share gives to students holds the key", async ({ page }) => {
  await open(page, packed(WEEK_4));
  await button(page, "Share").click();
  const given = [await field(page, "Link").inputValue(), readFileSync(await saved(page, "One HTML file"), "utf8")];
  for (const name of ["Element", "iframe", "Markdown"]) {
    await button(page, name).click();
    given.push(await field(page, `${name} code`).inputValue());
  }
  for (const text of given) {
    const links = text.match(/lesson=1\.[\w-]{20,}/g);
    expect(links.map(textOf).join()).toContain("What is α?");
    expect(text + links.map(textOf).join()).not.toMatch(/SECRET|@right \[b\]|@formula key|@vary key/);
  }
});

test("a SCORM package takes the site's student, resumes, and reports the score", async ({ page }) => {
  await open(page, packed(WEEK_4));
  await button(page, "Share").click();
  await page.getByText("For a course site, with no codes").click();
  const files = unzipSync(readFileSync(await saved(page, "Save a SCORM 1.2 package")));
  const start = await page.evaluate(
    (xml) => new DOMParser().parseFromString(xml, "text/xml").querySelector("resource").getAttribute("href"),
    strFromU8(files["imsmanifest.xml"]),
  );
  await page.route(`${ORIGIN}/package/${start}`, (route) =>
    route.fulfill({ contentType: "text/html", body: Buffer.from(files[start]) }),
  );
  const launch = async (cmi) => {
    await host(
      page,
      `<script src="/node_modules/scorm-again/dist/scorm12.min.js"></script>
      <script>API = new Scorm12API({ logLevel: 5 }); API.loadFromJSON(${JSON.stringify({ cmi })});</script>
      <iframe width="1200" height="700" src="/package/${start}"></iframe>`,
    );
    await page.evaluate(() => localStorage.clear());
    return page.frameLocator("iframe");
  };
  const leave = async () => {
    await page.locator("iframe").evaluate((it) => it.remove());
    expect(await page.evaluate(() => API.isTerminated())).toBe(true);
    return page.evaluate(() => API.renderCMIToJSONObject().cmi);
  };
  const resume = ({ core: { student_id, lesson_location, lesson_status }, suspend_data }) =>
    launch({ core: { student_id, lesson_location, lesson_status }, suspend_data });

  let frame = await launch({ core: { student_id: "AB123" } });
  const { n, k } = await seeds(frame);
  expect(n).toBe(ownNumber({ lesson: "week-4", student: "ab123", name: "n", low: 20, high: 40 }));
  await answer(frame, "What is the posterior mean?", `${2 + k}/${4 + n}`);
  const midway = await leave();
  expect(midway.core).toMatchObject({ lesson_status: "incomplete", exit: "suspend", score: { raw: "" } });

  frame = await resume(midway);
  await answer(frame, "What is α?", `${k + 2}`);
  await frame.getByLabel("Page").selectOption("The end");
  await expect(frame.locator(".task")).toContainText("You have answered 2 of 4.");
  await button(frame, "Hand in").click();
  await button(frame, "Hand in now").click();
  await expect(frame.locator(".task")).toContainText("You have 3 of 6 points.");
  const done = await leave();
  // Free text is left out.
  expect(done.core).toMatchObject({ lesson_status: "completed", score: { raw: "75", max: "100" } });

  frame = await resume(done);
  await frame.getByLabel("Page").selectOption("3");
  await expect(frame.locator(".outcome")).toContainText("0 of 1 point");
  await expect(button(frame, "Answer")).toHaveCount(0);
});

test.describe("dark, on a phone", () => {
  test.use({ ...PHONE, colorScheme: "dark" });

  test("axe-core finds nothing in a homework or its marking", async ({ page }) => {
    const check = async (screen) => {
      await settled(page);
      expect(await faults(page), screen).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBe(375);
    };
    await open(page, `${packed(WEEK_4)}&page=3`);
    await button(page, "Try an ID").click();
    await check("the ID");
    await signIn(page, "501");
    await page.getByRole("textbox", { name: "Why?" }).fill("So.");
    await check("free text");
    await button(page, "Answer").click();
    await page.getByLabel("Page").selectOption("The end");
    const code = await field(page, "Your code").inputValue();
    await button(page, "Share").click();
    await check("Share");
    await button(page, "Collect answers").click();
    await page.getByLabel("the form’s export").setInputFiles(file("form.txt", code));
    await page.getByLabel("the gradebook from Canvas").setInputFiles(file("canvas.csv", CANVAS));
    await expect(page.getByRole("row", { name: "Ash" })).toContainText("waits for your mark");
    await check("the gradebook");
    await page.getByLabel("Page").selectOption("2");
    await check("marking");
  });
});
