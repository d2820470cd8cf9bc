require("../../dist/bayeslens.js");

module.exports = globalThis.BayesLens;
