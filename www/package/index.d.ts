/** The public interface of `bayeslens.js`. What does not exist, or was not asked for, is null. */

export type Interval = [low: number, high: number];

/** Of an answer that comes from MCMC. */
export interface Diagnostics {
  rHat: number;
  bulkEss: number;
  tailEss: number;
  /** The Monte Carlo standard error of the mean. */
  mcse: number;
  draws: number;
  divergences: number;
}

export interface Update {
  method: "exact" | "quadrature" | "mcmc";
  /** Valid as the next `prior`. */
  posterior: string | null;
  logEvidence: number | null;
  /** Its Monte Carlo standard error, where it is from draws. */
  logEvidenceError: number | null;
  /** Positive where the data favour the prior over `null`. */
  logBayesFactor: number | null;
  logBayesFactorError: number | null;
  diagnostics: Diagnostics | null;
}

export interface Summary {
  mean: number | null;
  sd: number | null;
  median: number;
  modes: number[];
  equalTailed: Interval;
  highestDensity: Interval[];
  /** The probability of `range`. */
  probability: number | null;
  diagnostics: Diagnostics | null;
}

export interface Prediction {
  mean: number | null;
  sd: number | null;
  equalTailed: Interval;
  /** The probability of `outcome`. */
  probability: number | null;
  diagnostics: Diagnostics | null;
}

export interface CrossValidation {
  /** The expected log predictive density, which is the sum of `pointwise`. Higher is better. */
  elpd: number;
  se: number;
  /** The effective number of parameters. */
  pLoo: number;
  pointwise: number[];
  /** Null where the model was fitted again without that row. */
  paretoK: (number | null)[];
  /** WAIC, on the scale of `elpd`. */
  elpdWaic: number;
}

/** What the functions throw for bad input. */
export interface ScenarioError extends Error {
  key: string;
}

export interface BayesLensElement extends HTMLElement {
  /** The whole state. The element fires `change` when its user changes it. */
  scenario: string;
}

/** Wait for this before calling the functions. */
export const ready: Promise<void>;
export function update(scenario: string): Update;
export function summary(scenario: string): Summary;
export function predictive(scenario: string): Prediction;
/** Leave-one-out cross-validation. */
export function loo(scenario: string): CrossValidation;
/** The figure as SVG text. It is 1280 by 720 pixels unless another size is given. */
export function svg(scenario: string, size?: { width?: number; height?: number }): string;

declare global {
  var BayesLens: {
    ready: typeof ready;
    update: typeof update;
    summary: typeof summary;
    predictive: typeof predictive;
    loo: typeof loo;
    svg: typeof svg;
  };

  interface HTMLElementTagNameMap {
    "bayes-lens": BayesLensElement;
  }
}
