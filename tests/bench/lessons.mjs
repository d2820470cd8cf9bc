// A full class's codes, from choosing the form's export to the painted page.

import { formExport, packed, QUIZ } from "../browser/codes.mjs";
import { openLens } from "./harness.mjs";

/** Runs in the page. Gives the seconds from an event until the page says `words`. */
async function timed(element, [type, words]) {
  const [root, start] = [element.getRootNode(), performance.now()];
  element.dispatchEvent(new Event(type));
  do await nextFrame();
  while (!root.querySelector(".course").textContent.includes(words));
  return (performance.now() - start) / 1000;
}

export async function* codes(browser) {
  const page = await openLens(browser, `${packed(QUIZ)}&page=1`);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Collect answers" }).click();
  const input = page.locator("[type=file]");
  await input.evaluate((input, text) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([text], "form.csv"));
    input.files = chosen.files;
  }, formExport(2000));
  yield ["2,000 codes: loading them", await input.evaluate(timed, ["change", "2000 students so far"]), "s", 1];
  const save = page.getByRole("button", { name: "Save CSV" });
  yield ["2,000 codes: the gradebook", await save.evaluate(timed, ["click", ""]), "s", 1];
  for (const [name, words] of [
    ["tally", "chose rightly"],
    ["numbers", "close enough"],
    ["guesses", "median guess"],
    ["priors", "means span"],
  ]) {
    const next = page.getByRole("button", { name: "Next" });
    yield [`2,000 codes: the ${name}`, await next.evaluate(timed, ["click", words]), "s", 1];
  }
  await page.close();
}
