// The code in the Share dialog, and the programs that run it.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { button, chooseCode, expect, field, open, test } from "../browser/fixtures.mjs";

export async function share(page, scenario) {
  await open(page, scenario);
  await button(page, "Share").click();
  await expect(button(page, "CSV")).toBeEnabled({ timeout: 60_000 });
}

export async function code(page, language) {
  await chooseCode(page, language);
  return field(page, `${language} code`).inputValue();
}

/** What the scripts print, as [language, output]. */
export async function outputs(page, scenario) {
  await share(page, scenario);
  const printed = [];
  for (const [language, program] of Object.entries({ R: "Rscript", Python: "python" })) {
    const path = test.info().outputPath(`posterior-${language}`);
    writeFileSync(path, await code(page, language));
    printed.push([language, execFileSync(program, [path], { encoding: "utf8", stdio: "pipe" })]);
  }
  return printed;
}

/** A moment that does not exist is printed as a word, and is `null`. */
export const numbers = (output) =>
  output.match(/-?\d[\d.e+-]*|\bNA\b|\bNone\b/g).map((word) => (word.startsWith("N") ? null : Number(word)));

export const summary = (page, scenario) => page.evaluate((text) => BayesLens.summary(text), scenario);

/** The mean, sd, median and R-hat that Stan gives each of `keys`. */
export async function byStan(page, keys) {
  const input = `
import json, numpy, stanli
program = json.loads(${JSON.stringify(JSON.stringify(await code(page, "Stan")))})
data = json.loads(${JSON.stringify(await code(page, "Stan’s data"))})
fit = stanli.Model(stan_code=program, data=data).sample(seed=1)
rows = {line.split()[0]: line.split() for line in str(fit.summary()).splitlines()}
one = lambda key: dict(mean=fit[key].mean(), sd=fit[key].std(), median=numpy.median(fit[key]), rHat=float(rows[key][-1]))
print(json.dumps([one(key) for key in ${JSON.stringify(keys)}]))`;
  const printed = execFileSync(process.env.STAN_PYTHON, { input, encoding: "utf8" });
  return JSON.parse(printed.trim().split("\n").at(-1));
}
