import { defineConfig } from "@playwright/test";
import { findChromium } from "./tests/browser/harness/chromium.js";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  reporter: "list",
  // Generous, since tests wait for states and a slow machine must not fail them.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    locale: "en-GB",
    viewport: { width: 1440, height: 900 },
    // It would store the whole site in every test. offline.spec.js allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
