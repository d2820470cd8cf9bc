// Builds the first core, beside the whole one that Trunk builds.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";
const OUT = "target/first-core";
const WASM = `${OUT}/bayes-lens_bg.wasm`;
const run = (program, ...options) => execFileSync(program, options, { stdio: "inherit" });

run("cargo", "build", "--offline", "--lib", "--target", TARGET, "--profile", "first", "--no-default-features");
const built = `target/${TARGET}/first/bayes_lens.wasm`;
run("wasm-bindgen", "--target", "web", "--no-typescript", "--out-name", "bayes-lens", "--out-dir", OUT, built);
const [, options] = readFileSync("index.html", "utf8").match(/data-wasm-opt-params="(.*?)"/);
// Functions of like names are alike, and pack better side by side.
run("wasm-opt", "-Oz", "--reorder-functions-by-name", ...options.split(" "), WASM, "-o", WASM);
