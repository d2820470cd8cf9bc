import "../../dist/bayeslens.js";

export const { ready, update, summary, predictive } = globalThis.BayesLens;
