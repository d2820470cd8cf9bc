// The shell's entry point: defines the global `BayesLens` and the element <bayes-lens>.

import { defineElement } from "./element";
import { bestCore, type Core, loadAll } from "./engine/core";

/** The whole core, for a call on this scenario. */
function checked(scenario: unknown): Core["api"] {
  if (!bestCore?.isWhole) throw new Error("Wait for BayesLens.ready first.");
  if (typeof scenario === "string") return bestCore.api;
  throw Object.assign(new TypeError("The scenario must be a string."), { key: "scenario" });
}

globalThis.BayesLens = {
  ready: loadAll(),
  update: (scenario) => checked(scenario).update(scenario),
  summary: (scenario) => checked(scenario).summary(scenario),
  predictive: (scenario) => checked(scenario).predictive(scenario),
  loo: (scenario) => checked(scenario).loo(scenario),
  svg: (scenario, { width = 1280, height = 720 } = {}) => checked(scenario).svg(scenario, width, height),
};

/** It needs nothing that the element does, so that a browser that is too old can say so. */
function defineApology(): void {
  class Apology extends HTMLElement {
    connectedCallback(): void {
      this.textContent =
        "This browser is too old for Bayes Lens. It needs Safari 16.4, Chrome or Edge 111, Firefox 113, or later.";
    }
  }
  customElements.define("bayes-lens", Apology);
}

if (typeof customElements !== "undefined" && !customElements.get("bayes-lens")) {
  const isRecent =
    "DecompressionStream" in window &&
    "adoptedStyleSheets" in document &&
    CSS.supports("color", "color-mix(in srgb, red, red)");
  (isRecent ? defineElement : defineApology)();
}
