// Seeded random tables, saved as people and spreadsheets save them, are read back as they were written.

import { expect, open, test } from "./fixtures.mjs";

const TABLES = 300;

/** Park and Miller's generator. */
function generator(seed) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return {
    below: (end) => Math.floor(next() * end),
    chance: (p) => next() < p,
    pick: (all) => all[Math.floor(next() * all.length)],
  };
}

/** As (separator, decimal mark, thousands mark). */
const DIALECTS = [
  [",", ".", ","],
  [";", ",", "."],
  [";", ",", "\u00a0"],
  [";", ".", "'"],
  ["\t", ".", ","],
  ["\t", ",", "."],
  ["|", ".", ","],
];
const LABELS = {
  Student: (row) => `Student ${row + 1}`,
  Name: (row) => `Müller, Zoë ${"ABCDEFGHIJ"[row % 10]}`,
  Date: (row) => `${(row % 28) + 1} Sep 2024`,
  Taken: (row) => `2025-02-03 09:${10 + row}:00`,
  "Day seen": (row) => `${(row % 28) + 1}.02.2024`,
  Ward: (row) => `Ward ${(row % 3) + 1} North`,
  ID: (row) => `${1040 + 7 * row}`,
};

function table({ below, chance, pick }) {
  const [separator, decimal, thousands] = pick(DIALECTS);
  const [places, most, isGrouped] = [below(3), pick([20, 200, 90_000]), chance(0.4)];
  const [before, after] = pick([
    ["", ""],
    ["", ""],
    ["", ""],
    ["$", ""],
    ["", "%"],
    ["", " cm"],
  ]);
  const spelt = (value) => {
    const [whole, fraction] = value.toFixed(places).split(".");
    const grouped = isGrouped ? whole.replace(/\B(?=(\d{3})+$)/g, thousands) : whole;
    return before + grouped + (fraction ? decimal + fraction : "") + after;
  };
  const values = Array.from({ length: 4 + below(30) }, () => (1 + below(most * 10 ** places)) / 10 ** places);
  const labels = Object.keys(LABELS).filter(() => chance(0.25));
  const place = below(labels.length + 1);
  const row = (label, value) => labels.map(label).toSpliced(place, 0, value);
  const body = values.map((value, index) => row((name) => LABELS[name](index), spelt(value)));
  if (chance(0.3))
    body.splice(
      1 + below(3),
      0,
      row((name) => LABELS[name](40), pick(["", "NA", "#N/A"])),
    );
  const rows = [row((name) => name, pick(["Height", "Test score", "Größe"])), ...body];
  const whole = (text) => (chance(0.5) ? [text] : row(() => "", "").toSpliced(0, 1, text));
  const hasLabelFirst = place > 0 && labels[0] !== "ID";
  if (hasLabelFirst && chance(0.3))
    rows.push(row((_, at) => (at ? "" : pick(["Total", "Class total"])), spelt(values.reduce((a, b) => a + b))));
  if (chance(0.2)) rows.push(whole("Source: the register"));
  if (chance(0.3)) rows.unshift(whole("Results of week 3"), whole(""));
  const isAllQuoted = chance(0.2);
  // A spreadsheet's clipboard quotes nothing in a lone column.
  const needsQuotes = (cell) => isAllQuoted || (labels.length > 0 && cell.includes(separator));
  const end = pick(["\n", "\r\n", "\r"]);
  const text =
    rows.map((cells) => cells.map((cell) => (needsQuotes(cell) ? `"${cell}"` : cell)).join(separator)).join(end) +
    pick(["", end]);
  const bytes = pick([
    Buffer.from(text),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(text, "latin1"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]);
  // 1.234 could be either, unless decimals show which mark is theirs.
  const isAmbiguous = places === 0 && isGrouped && most > 999 && ".,".includes(thousands);
  return { text, bytes: [...bytes], values, isAmbiguous };
}

/** Runs in the page. Gives what was loaded, or else what the page said. */
async function read(lens, bytes) {
  const [root, files] = [lens.shadowRoot, new DataTransfer()];
  const frame = () => new Promise(requestAnimationFrame);
  root.querySelector("dialog")?.close();
  while (root.querySelector("dialog")) await frame();
  lens.scenario = "model=normal";
  files.items.add(new File([new Uint8Array(bytes)], "class.csv"));
  root.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer: files }));
  for (;;) {
    await frame();
    const said = lens.scenario.match(/data=([^&]*)/)?.[1] ?? root.querySelector(".verdict, [role=alert]")?.textContent;
    if (said) return said;
  }
}

test("random tables load as they were written, and only ambiguous ones are asked about", async ({ page }) => {
  test.slow();
  await open(page);
  const [random, lens, wrong] = [generator(Number(process.env.SEED ?? 2024)), await page.$("bayes-lens"), []];
  for (let count = 0; count < TABLES; count++) {
    const { text, bytes, values, isAmbiguous } = table(random);
    const said = await lens.evaluate(read, bytes);
    if (said !== values.join() && !(isAmbiguous && /decimal mark|separator/.test(said)))
      wrong.push(`${JSON.stringify(text.slice(0, 200))}: ${said}`);
  }
  expect(wrong).toEqual([]);
});
