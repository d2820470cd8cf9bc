// A full class's codes, from choosing the form's export to the painted page.

import { code, form, formExport, ownNumber, packed, QUIZ } from "../browser/codes.mjs";
import { openLens } from "./harness.mjs";
import { longestTask } from "./tracing.mjs";

/** Runs in the page. Gives the seconds from an event until the page says `words`. */
async function timed(element, [type, words]) {
  const [root, start] = [element.getRootNode(), performance.now()];
  element.dispatchEvent(new Event(type));
  do {
    await nextFrame();
    if (performance.now() - start > 60_000) throw new Error(`The page never said “${words}”.`);
  } while (!root.querySelector(".course").textContent.includes(words));
  return (performance.now() - start) / 1000;
}

async function openClass(browser, lesson) {
  const page = await openLens(browser, `${packed(lesson)}&page=1`);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Collect answers" }).click();
  return page;
}

/** Gives the seconds from choosing a file until the page says `words`. */
async function choose(input, text, words) {
  await input.evaluate((input, text) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([text], "form.csv"));
    input.files = chosen.files;
  }, text);
  return input.evaluate(timed, ["change", words]);
}

export async function* codes(browser) {
  const page = await openClass(browser, QUIZ);
  const loading = await choose(page.getByLabel("the form’s export"), formExport(2000), "Save every answer");
  yield ["2,000 codes: loading them", loading, "s", 1];
  const save = page.getByRole("button", { name: "Save every answer" });
  yield ["2,000 codes: the CSV file", await save.evaluate(timed, ["click", ""]), "s", 1];
  for (const [name, words] of [
    ["tally", "chose rightly"],
    ["numbers", "close enough"],
    ["guesses", "Each thin curve"],
    ["priors", "class’s means"],
  ]) {
    const next = page.getByRole("button", { name: "Next" });
    yield [`2,000 codes: the ${name}`, await next.evaluate(timed, ["click", words]), "s", 1];
  }
  await page.close();
}

const QUESTIONS = ["posterior_alpha", "mean", "sd", "quantile[0.9]", "bayes_factor[0.5]", "predicted_mean"];
const HOMEWORK = `@lesson 2
@id bench
# Seeds
@homework
@vary a from 2 to 9
@vary n from 50 to 500
@vary k from 20 to n - 20
## Seeds
@figure prior=beta(2,2)&successes=7&trials=10
@use prior=beta([[a]],2)
@use successes=[[k]]
@use trials=[[n]]
${QUESTIONS.map((formula, index) => `@number [q${index}] ?\n@formula ${formula}\n@mistake k: No.`).join("\n@part\n")}`;

/** Every answer is α, so only the first is right. */
function homeworkCode(student) {
  const own = (name, low, high) => ownNumber({ lesson: "bench", student, name, low, high });
  const a = own("a", 2, 9);
  const n = own("n", 50, 500);
  const k = own("k", 20, n - 20);
  const seen = form("number", [`prior=beta(${a},2)`, `successes=${k}`, `trials=${n}`, `a=${a}`, `n=${n}`, `k=${k}`]);
  const responses = QUESTIONS.map((_, index) => ({
    question: `q${index}`,
    form: seen,
    answers: [{ number: `${a + k}` }],
  }));
  return code({ lesson: "bench", student: 1, revision: 6, name: student, responses });
}

export async function* homework(browser) {
  const page = await openClass(browser, HOMEWORK);
  const students = Array.from({ length: 2000 }, (_, index) => `s${index}`);
  const codes = ["Address,Code", ...students.map((id) => `${id}@course.test,${homeworkCode(id)}`)].join("\n");
  let marking;
  const task = await longestTask(browser, page, async () => {
    marking = await choose(page.getByLabel("the form’s export"), codes, "Save every answer");
  });
  yield ["2,000 students with their own numbers, on six questions: marking", marking, "s", 5];
  yield ["The longest task meanwhile", task, "ms"];
  const roster = ["Email address,Name", ...students.map((id) => `${id}@course.test,${id}`)].join("\n");
  const filling = await choose(page.getByLabel("the gradebook from"), roster, "filled in for 2000 of");
  yield ["Filling in their gradebook", filling, "s", 1];
  const next = page.getByRole("button", { name: "Next" });
  yield ["The first question's figure", await next.evaluate(timed, ["click", "2000 of 2000 (100%)"]), "s", 1];
  await page.close();
}
