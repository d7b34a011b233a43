// Tabs, downloads and comparisons for browser tests. It needs only Playwright.
import fs from "node:fs";
import type { Locator, Page, Response } from "@playwright/test";

const PATIENCE = 5_000;
const READ_BYTES = 1_000_000;

const tidy = (text: string) => text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();

/** Runs in the page. Gives each element's text without its scripts and styles, or a field's value. */
const textsInPage = (all: any[]): string[] => {
  const textOf = (node: any): string => {
    if (node.nodeType === node.TEXT_NODE) return node.data;
    if (node.nodeType !== node.ELEMENT_NODE || node.matches("script, style, noscript, template")) return "";
    if (node.matches("input[type=submit], input[type=button]")) return node.value;
    return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(textOf).join("");
  };
  return all.map((each) => (each.matches("input, textarea, select") ? each.value : textOf(each)));
};

/** Clicks, and returns the tab that opens. Its first page must load without an error. */
export async function openTab(link: Locator): Promise<Page> {
  const context = link.page().context();
  const responses: Response[] = [];
  const keep = (response: Response) => responses.push(response);
  context.on("response", keep);
  const [tab] = await Promise.all([context.waitForEvent("page"), link.click()]);
  await tab.waitForLoadState();
  context.off("response", keep);
  const failed = responses.find((each) => each.status() >= 400 && each.request().isNavigationRequest());
  if (failed) throw new Error(`The new tab's page answered ${failed.status()}.`);
  if (tab.url().startsWith("chrome-error:")) throw new Error("The new tab's page got no answer.");
  return tab;
}

/** Returns a tab by its place, from 1. */
export async function switchTab(page: Page, number: number): Promise<Page> {
  const tab = page.context().pages()[number - 1];
  await tab.bringToFront();
  return tab;
}

/** Closes the tab, and returns the last of the others. */
export async function closeTab(page: Page): Promise<Page> {
  await page.close();
  return switchTab(page, page.context().pages().length);
}

const heard = new WeakSet<Page>();

/** Adds what each of a tab's dialogs says to the list, once, however often the test returns to the tab. */
export async function hearDialogs(page: Page, dialogs: string[]): Promise<void> {
  if (heard.has(page)) return;
  heard.add(page);
  page.on("dialog", (dialog) => dialogs.push(dialog.message()));
}

/** Clicks, and returns the name of the file and the start of its text. */
export async function download(link: Locator): Promise<{ name: string; text: string }> {
  const [file] = await Promise.all([link.page().waitForEvent("download"), link.click()]);
  const content = fs.readFileSync(await file.path()).subarray(0, READ_BYTES);
  return { name: file.suggestedFilename(), text: content.toString() };
}

/** Returns an element's text, or a field's value. */
export async function read(element: Locator): Promise<string> {
  await element.waitFor({ state: "attached" });
  const [text] = await element.evaluateAll(textsInPage);
  return tidy(text);
}

/** Waits until the text has `changed`, is `unchanged`, or has a number that has `increased` or `decreased`. */
export async function expectChange(element: Locator, before: string, how: string, by?: number): Promise<void> {
  const isSo = (texts: string[]) => {
    if (texts.length !== 1) return false;
    if (how === "changed" || how === "unchanged") return (texts[0] === before) === (how === "unchanged");
    const gain = (numberIn(texts[0]) - numberIn(before)) * (how === "increased" ? 1 : -1);
    return by === undefined ? gain > 0 : Math.abs(gain - by) < 1e-6;
  };
  const wanted = `It was "${before}", and should be ${how}${by === undefined ? "" : ` by ${by}`}`;
  await wait(() => textsOf(element), isSo, wanted, element);
}

/** Waits until different entries are `ascending` or `descending`: as numbers if all are, else as words. */
export async function expectOrder(entries: Locator, direction: string): Promise<void> {
  const isSo = (texts: string[]) => {
    const numbers = texts.map((each) => (/\p{L}{4}|\d[-/:]\d/u.test(each) ? NaN : numberIn(each)));
    const keys: (number | string)[] = numbers.some(Number.isNaN) ? texts.map((each) => each.toLowerCase()) : numbers;
    const rising = direction === "descending" ? keys.reverse() : keys;
    return new Set(rising).size > 1 && rising.every((each, place) => place === 0 || rising[place - 1] <= each);
  };
  await wait(() => textsOf(entries), isSo, `The entries should be ${direction}`, entries);
}

/** Waits until two elements have one text, which is not empty. */
export async function expectSame(one: Locator, other: Locator): Promise<void> {
  const look = async () => [...(await textsOf(one)).slice(0, 1), ...(await textsOf(other))];
  await wait(look, (texts) => texts.length === 2 && texts[0] === texts[1] && texts[0] !== "", "The two should be the same", one);
}

/** Waits until the middle of one element is `above` that of another, or `left_of` it on the same level. */
export async function expectPlaced(one: Locator, other: Locator, where: string): Promise<void> {
  const boxOf = async (each: Locator) => ((await textsOf(each)).length === 1 ? each.boundingBox() : null);
  const look = async () => {
    const [a, b] = [await boxOf(one), await boxOf(other)];
    if (!a || !b) return ["not shown"];
    const across = b.x + b.width / 2 - a.x - a.width / 2;
    const down = b.y + b.height / 2 - a.y - a.height / 2;
    if (Math.abs(down) < (a.height + b.height) / 2) return [across > 0 ? "left_of" : "right_of"];
    return [down > 0 ? "above" : "below"];
  };
  await wait(look, ([found]) => found === where, `The first should be ${where} the second`, one);
}

async function wait(look: () => Promise<string[]>, isSo: (texts: string[]) => boolean, wanted: string, near: Locator): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  for (let texts = await look(); !isSo(texts); texts = await look()) {
    if (Date.now() > deadline) throw new Error(`${wanted}. The page has ${JSON.stringify(texts.slice(0, 20))}.`);
    await near.page().waitForTimeout(50);
  }
}

/** Reads those of the elements that a person can see. */
async function textsOf(elements: Locator): Promise<string[]> {
  const seen = elements.locator('shown={"text": null}');
  return (await seen.evaluateAll(textsInPage)).map(tidy);
}

function numberIn(text: string): number {
  const [found] = /[-−]?\d+([, ]\d{3}(?!\d))*([.,]\d+)?/.exec(text) ?? [""];
  return parseFloat(found.replace(/[, ](?=\d{3}(?!\d))/g, "").replace(",", ".").replace("−", "-"));
}
