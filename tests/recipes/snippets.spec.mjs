// The LaTeX and Markdown snippets, compiled with Greek and mathematical signs in the title.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { button, chooseCode, expect, field, open, read, test } from "../browser/fixtures.mjs";

const TITLE = "Is θ ≤ 0.5? Δ ≈ σ² × 2 under Beta(2, 2) [50% & $3_a] café 試験";

async function snippet(page, name) {
  await open(page, `title=${encodeURIComponent(TITLE)}`);
  await button(page, "Share").click();
  await chooseCode(page, name);
  return field(page, `${name} code`).inputValue();
}

test("the LaTeX snippet compiles in the Beamer recipe", async ({ page }) => {
  const recipe = String(read("docs/embedding.md")).match(/```latex\n(.*?)```/s)[1];
  const [link, cwd] = [await snippet(page, "LaTeX"), test.info().outputDir];
  await page.locator("canvas").screenshot({ path: test.info().outputPath("bayes-lens.png") });
  const frames = recipe + recipe.replace(/\\href.*/, () => link);
  writeFileSync(`${cwd}/deck.tex`, `\\documentclass{beamer}\\begin{document}\n${frames}\\end{document}\n`);
  execFileSync("pdflatex", ["-halt-on-error", "deck.tex"], { cwd });
  const text = execFileSync("pdftotext", ["deck.pdf", "-"], { cwd, encoding: "utf8" });
  expect(text.replace(/\s/g, "")).toMatch(/Isθ≤0.5\?[Δ∆]≈σ2×2underBeta\(2,2\)\[50%&\$3/);
});

test("the Markdown snippet keeps its title in R Markdown's dialect", async ({ page }) => {
  const input = await snippet(page, "Markdown");
  const dialect = "markdown+autolink_bare_uris+tex_math_single_backslash";
  await page.setContent(execFileSync("quarto", ["pandoc", "--from", dialect], { input, encoding: "utf8" }));
  await expect(page.getByRole("link")).toHaveText(TITLE);
});
