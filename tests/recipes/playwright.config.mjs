export { default } from "../browser/playwright.config.mjs";
