// Run the tests in this folder with: BASE_URL=http://localhost:8000 npx playwright test
import fs from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

// The system's Chromium if there is one, else Playwright's own.
const folders = (process.env.PATH ?? "").split(path.delimiter);
const candidates = ["chromium", "chromium-browser", "google-chrome", "chromium-headless-shell"].flatMap((name) =>
  folders.map((folder) => path.join(folder, name)),
);

export default defineConfig({
  fullyParallel: true,
  use: {
    baseURL: process.env.BASE_URL,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM_PATH || candidates.find(fs.existsSync) },
  },
});
