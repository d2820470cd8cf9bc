import "../../dist/bayeslens.js";

export const { ready, update, summary, predictive, svg } = globalThis.BayesLens;
