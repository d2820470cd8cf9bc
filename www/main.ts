// The entry point of bayeslens.js: defines the global `BayesLens` and the element <bayes-lens>.

import * as core from "core";
import { defineElement } from "./element";
import { compiled, ready } from "./engine/core";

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

/** It needs nothing that the element does, so that a browser that is too old can say so. */
function defineApology(): void {
  class Apology extends HTMLElement {
    connectedCallback(): void {
      this.textContent =
        "This browser is too old for Bayes Lens. It needs Safari 16.4, Chrome or Edge 111, Firefox 113, or later.";
    }
  }
  ready.catch(() => undefined);
  customElements.define("bayes-lens", Apology);
}

if (typeof customElements !== "undefined" && !customElements.get("bayes-lens")) {
  const isRecent =
    "DecompressionStream" in window &&
    "adoptedStyleSheets" in document &&
    CSS.supports("color", "color-mix(in srgb, red, red)");
  (isRecent ? defineElement : defineApology)();
}
