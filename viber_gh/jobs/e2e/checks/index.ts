// Checks for browser tests: what a person can see, and whether the app's server has failed.
// viber-gh writes this folder beside the tests that it generates. It needs only Playwright.
import fs from "node:fs";
import path from "node:path";
import { expect, selectors, test } from "@playwright/test";
import type { APIResponse, FrameLocator, Locator, Page, Request, Response } from "@playwright/test";

type Scope = Page | FrameLocator | Locator;
/** `match` says what may stand around the text. shown.js describes each way. */
type How = { match?: string; label?: string; anyCase?: boolean; isUnwanted?: boolean; timeout?: number };

/** The status of a request whose connection was refused or dropped. */
const NO_ANSWER = 0;
const PATIENCE = 5_000;
const LONGEST_READ = 2_000;
const LONGEST_WRITE = 30_000;

/** Locates the first element in which a person can see the text. With no text, keeps those that are seen. */
export function shown(scope: Scope, text: string | null = null, how: How = {}): Locator {
  const found = scope.locator(`shown=${JSON.stringify({ text, match: "whole", ...how })}`);
  return text === null ? found : found.first();
}

function named(text: string | null, how: How): string {
  return text === null ? "The element" : `"${text}"${how.label ? ` of "${how.label}"` : ""}`;
}

async function isThere(scope: Scope, text: string | null, how: How): Promise<boolean> {
  if (await shown(scope, text, { ...how, isUnwanted: true }).count()) return true;
  for (const frame of text === null ? [] : await shown(scope.locator("iframe, frame")).all()) {
    // A frame that waits to be scrolled to has no document, and Playwright would wait for one.
    const loaded = frame.contentFrame().locator(":root").waitFor({ state: "attached", timeout: 500 });
    if (await loaded.then(() => isThere(frame.contentFrame(), text, how)).catch(() => false)) return true;
  }
  return false;
}

function site(url: string): string {
  const host = new URL(url).hostname;
  if (/^(127\.0\.0\.1|\[::1\]|(.*\.)?localhost)$/.test(host)) return "localhost";
  return /^[\d.]+$/.test(host) ? host : host.split(".").slice(-2).join(".");
}

/** Looks upward from the test, since a module has no way to ask for its own folder that works in every project. */
function script(name: string, folder = path.dirname(test.info().file)): string {
  const file = path.join(folder, "viber_checks", name);
  return fs.existsSync(file) || folder === path.dirname(folder) ? file : script(name, path.dirname(folder));
}

/** Watches the app behind a page. Start it before the first page is opened, and end with `settle`. */
export class App {
  private readonly page: Page;
  private failures: string[] = [];
  private allowed: number[] = [];
  private absences: (() => Promise<string>)[] = [];
  private readonly deadlines = new Map<Request, number>();
  private hasThrown = false;

  private constructor(page: Page) {
    this.page = page;
    page.on("request", (request) => this.onRequest(request));
    page.on("response", (response) => this.onResponse(response));
    page.on("requestfinished", (request) => this.onEnd(request));
    page.on("requestfailed", (request) => this.onEnd(request));
    page.on("pageerror", () => (this.hasThrown = true));
  }

  static async watch(page: Page): Promise<App> {
    await selectors.register("shown", { path: script("shown.js") }).catch((error) => {
      if (!String(error).includes("already registered")) throw error;
    });
    await page.addInitScript({ path: script("timers.js") });
    return new App(page);
  }

  /** Lets requests fail with these statuses, until the next `settle` is over. */
  async allow(...statuses: number[]): Promise<void> {
    this.allowed.push(...statuses);
  }

  /** Takes note of a request that the test itself has sent. */
  async record(response: APIResponse): Promise<void> {
    if (response.status() >= 500) this.fail("The request to", response.url(), response.status());
  }

  /** Waits until a person can see the text, or with no text the element. */
  async expectShown(scope: Scope, text: string | null = null, how: How = {}): Promise<void> {
    await test.step(`Expect ${named(text, how)} to be shown`, async () => {
      try {
        await expect(shown(scope, text, how)).toBeAttached({ timeout: how.timeout });
      } catch (error) {
        if (String(error).includes("strict mode violation")) throw error;
        const state = how.match === "listed" ? "listed" : "shown";
        throw new Error([`${named(text, how)} is not ${state}.`, ...this.failures.slice(0, 1)].join(" "));
      }
    }, { box: true });
  }

  /** Waits until nobody can see the text, in any frame. It must then stay away until `settle` is over. */
  async expectAbsent(scope: Scope, text: string | null = null, given: How = {}): Promise<void> {
    const how = { match: "substring", anyCase: true, ...given };
    const complaint = async () => ((await isThere(scope, text, how)) ? `${named(text, how)} is shown.` : "");
    const deadline = Date.now() + (how.timeout ?? PATIENCE);
    await test.step(`Expect ${named(text, how)} to be absent`, async () => {
      for (let said = await complaint(); said; said = await complaint()) {
        if (Date.now() > deadline) throw new Error([said, ...this.failures.slice(0, 1)].join(" "));
        await this.page.waitForTimeout(50);
      }
    }, { box: true });
    this.absences.push(complaint);
  }

  /** Lets what had to be absent so far appear from now on. */
  async forgetAbsences(): Promise<void> {
    this.absences = [];
  }

  /** Lets the app finish, then fails if its server failed or something has come that must be absent. */
  async settle({ watchSeconds = 0 } = {}): Promise<void> {
    // Watching takes time that the test's own limit does not reckon with.
    if (test.info().timeout) test.setTimeout(test.info().timeout + (watchSeconds + 2) * 1000);
    await test.step("Let the app settle", async () => {
      const said = await this.wait(watchSeconds * 1000);
      this.allowed = [];
      if (this.failures.length || said) throw new Error(this.failures[0] ?? said);
    }, { box: true });
  }

  private async wait(watchTime: number): Promise<string> {
    const absences = this.absences.splice(0);
    const start = Date.now();
    let watchedSince = start;
    for (let quietLooks = 0; quietLooks < 2; ) {
      const now = Date.now();
      const pending = [...this.deadlines].filter(([, deadline]) => deadline > now);
      if (pending.some(([request]) => request.method() !== "GET")) watchedSince = now;
      const watched = now - watchedSince;
      const isLoading = pending.length > 0 && watched < Math.max(watchTime, LONGEST_READ);
      const isBusy = isLoading || (await this.mayChange(watchTime - watched, watched));
      quietLooks = isBusy && now - start < LONGEST_WRITE ? 0 : quietLooks + 1;
      for (const complaint of absences) {
        const said = await complaint();
        if (said) return `${said} It came after the step that expects it to be absent.`;
      }
      await this.page.waitForTimeout(isBusy ? 100 : 20);
    }
    return absences.length && (await this.isBlank()) ? "The page is blank, and anything is absent from it." : "";
  }

  private async mayChange(within: number, watched: number): Promise<boolean> {
    // A page that polls or animates never rests, and gets the time that an assertion would give it.
    const question = `window[Symbol.for("viber-gh.isBusy")]?.(${within}, ${watched > PATIENCE})`;
    for (const frame of within > 0 ? this.page.frames() : []) {
      if (frame.url() && (await frame.evaluate(question).catch(() => true))) return true;
    }
    return false;
  }

  private async isBlank(): Promise<boolean> {
    const body = this.page.locator("body");
    if ((await body.allInnerTexts()).join("").trim()) return false;
    return !(await body.locator("*").count()) || (this.hasThrown && !(await shown(body.locator("*")).count()));
  }

  private fail(method: string, url: string, status: number): void {
    const outcome = status === NO_ANSWER ? "got no answer" : `answered ${status}`;
    if (!this.allowed.includes(status)) {
      this.failures.push(`${method} ${new URL(url).pathname} ${outcome}, which the scenario does not expect.`);
    }
  }

  private isPage(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.page.mainFrame();
  }

  private onRequest(request: Request): void {
    const isOwn = site(request.url()) === site(this.page.url());
    const isNeeded = ["document", "fetch", "xhr", "script"].includes(request.resourceType());
    if (this.isPage(request) || (isOwn && isNeeded)) this.deadlines.set(request, Date.now() + LONGEST_WRITE);
  }

  private onResponse(response: Response): void {
    const request = response.request();
    if (!this.deadlines.has(request)) return;
    // A body that is a stream, or that the page never reads, has no end to wait for.
    this.deadlines.set(request, Date.now() + 1_000);
    if (response.status() >= (this.isPage(request) ? 400 : 500)) this.fail(request.method(), request.url(), response.status());
  }

  private onEnd(request: Request): void {
    // The page itself gives up requests, as when it is left. An empty error page is known by its status.
    const isLost = /^net::(?!ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE)/.test(request.failure()?.errorText ?? "");
    if (this.deadlines.delete(request) && isLost) this.fail(request.method(), request.url(), NO_ANSWER);
  }
}
