export default {
  outputDir: "../../test-results",
  reporter: "line",
  forbidOnly: true,
  timeout: 90_000,
  maxFailures: 6,
  workers: 2,
  use: {
    // A service worker's requests would pass by the routes that stand for the server.
    serviceWorkers: "block",
    actionTimeout: 8000,
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
};
