import "../../dist/bayeslens.js";

export const { ready, update, summary, predictive, loo, svg } = globalThis.BayesLens;
