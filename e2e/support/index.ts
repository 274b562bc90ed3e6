import { type BrowserContext, type BrowserContextOptions, test as base, type Page } from "@playwright/test";
import { SESSION_COOKIE } from "@/lib/api/http/security";
import { Install } from "./install";

export { expect } from "@playwright/test";
export { bearer, CHECKOUT, execute, Install } from "./install";

interface Fixtures {
  /** A data folder of the test's own, with nothing started. */
  install: Install;
  /** The same, with `muster up` running on it. */
  muster: Install;
  /** A blank page in a browser of its own, signed in as this person. Relative addresses lead to `muster`. */
  pageFor(person: { name: string }, options?: BrowserContextOptions): Promise<Page>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  install: async ({}, use, info) => {
    const install = new Install();
    await use(install);
    await install.dispose();
    if (info.status !== info.expectedStatus) await info.attach("muster's output", { body: install.output });
  },
  muster: async ({ install }, use) => use(await install.start()),
  pageFor: async ({ browser, muster }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async ({ name }, options) => {
      const { sign_in_url } = await muster.call("users.link", { name });
      const { session } = await muster.call("sessions.redeemLink", { token: sign_in_url.split("/").at(-1) ?? "" });
      const context = await browser.newContext({ baseURL: muster.url, ...options });
      contexts.push(context);
      await context.addCookies([{ name: SESSION_COOKIE, value: session, url: muster.url, httpOnly: true }]);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
