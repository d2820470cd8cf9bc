// The entry point of bayeslens.js: defines the global `BayesLens` and the element <bayes-lens>.

import * as core from "core";
import { compiled, ready } from "./core";
import { defineElement } from "./element";

function checked<Answer>(call: (scenario: string) => Answer): (scenario: string) => Answer {
  return (scenario) => {
    if (!compiled) throw new Error("Wait for BayesLens.ready first.");
    if (typeof scenario === "string") return call(scenario);
    throw Object.assign(new TypeError("The scenario must be a string."), { key: "scenario" });
  };
}

globalThis.BayesLens = {
  ready,
  update: checked(core.update),
  summary: checked(core.summary),
  predictive: checked(core.predictive),
};

if (typeof customElements !== "undefined" && !customElements.get("bayes-lens")) defineElement();
