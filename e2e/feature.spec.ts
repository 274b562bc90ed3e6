// One feature, from its cards to the remote's main. Git is run here only to make the repository and to inspect the result.
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startGitea } from "@/interop/support/gitea";
import { execute, expect } from "./support";
import { makeRepository } from "./support/repository";
import { test as base } from "./support/runners";

const GATE = "sh check.sh";
const FILES = {
  "check.sh": 'while read -r name; do test -s "features/$name.txt" || exit 1; done < features.txt\n',
  "features.txt": "catalog\n",
  "features/catalog.txt": "catalog\n",
};
const COMMENT = "Round it to cents";

// Every card appends to features.txt. The worker merges when it is told to, and keeps both sides of a conflict.
const WORKER = `set -e
context=$(cat)
name=$(echo "$context" | grep -o 'Add the [a-z]*' | head -1 | cut -d ' ' -f 3)
$(echo "$context" | grep -o 'git merge [0-9a-f]\\{40\\}' | head -1) || true
{ grep '^[a-z]' features.txt; echo "$name"; } | awk '!seen[$0]++' > list && mv list features.txt
summary="Added the $name."
echo "$name" > "features/$name.txt"
case "$name $context" in tax*"${COMMENT}"*) echo rounded >> features/tax.txt; summary="It is rounded now." ;; esac
git add --all && git commit --quiet --message "$summary"
muster complete --summary "$summary"`;

async function startForge() {
  const gitea = await startGitea();
  const [bot, ann] = [await gitea.addUser("bot"), await gitea.addUser("ann")];
  return { bot, ann, stop: gitea.stop, ...(await gitea.addRepository("shop", [bot, ann])) };
}

const test = base.extend<{ method: "push" | "pull-request"; forge: Awaited<ReturnType<typeof startForge>> | null }>({
  method: ["push", { option: true }],
  forge: async ({ method }, use) => {
    const forge = method === "pull-request" ? await startForge() : null;
    await use(forge);
    await forge?.stop();
  },
  muster: async ({ install, forge }, use) => {
    if (forge) install.env.GITEA_TOKEN = forge.bot.token;
    await use(await install.start());
  },
});

for (const method of ["push", "pull-request"] as const) {
  test.describe(`--land ${method}`, () => {
    test.use({ method });
    test.slow();

    test("five cards cross two hosts, and reach the remote's main green", async ({
      muster,
      forge,
      addHost,
      pageFor,
    }) => {
      const clone = await makeRepository(muster, "shop", FILES);
      const remote = forge?.remote ?? join(muster.folder, "shop.git");
      if (!forge) await clone.git("init", "--bare", "-b", "main", remote);
      await clone.git("remote", "add", "origin", remote);
      await clone.git("push", "--set-upstream", "origin", "main");
      await muster.json(["repos", "add", "shop", clone.path, "--branch", "main", "--land", method, "--gate", GATE]);
      await muster.json(["lanes", "add", "here", "--command", WORKER]);
      const lab = await addHost("lab");
      await lab.start();
      await lab.lane("there", WORKER);

      const add = async (name: string, assignee: string, ...parents: string[]) =>
        (await muster.addCard({ title: `Add the ${name}`, repo: "shop", assignee, parents })).id;
      const cart = await add("cart", "here");
      const [tax, discount] = [await add("tax", "here", cart), await add("discount", "there", cart)];
      const checkout = await add("checkout", "there", tax, discount);
      const receipt = await add("receipt", "here", checkout);

      const reviewer = await muster.addPerson("reviewer", "reviewer");
      const desk = await pageFor(reviewer);
      const phone = await pageFor(reviewer, { viewport: { width: 390, height: 844 } });
      const reaches = (id: string, state: object) =>
        expect.poll(async () => (await muster.show(id)).task).toMatchObject(state);
      const pullOf = async (id: string) => Number((await muster.show(id)).landings[0]?.pull_request?.split("/").at(-1));
      const first = forge ? "Approve and open a pull request to main" : "Approve and land on main";

      async function approve(page: Page, id: string, { round = 0, name = first } = {}) {
        await reaches(id, { status: "review", landing: null, ...(round > 0 && { review_rounds: round }) });
        await page.goto(`/review?card=${id}`);
        const button = page.getByRole("button", { name, exact: true });
        await expect(button).toBeInViewport({ ratio: 1 });
        await button.click();
      }
      async function landed(id: string) {
        if (forge) {
          await reaches(id, { landing: "open" });
          await forge.merge(await pullOf(id));
        }
        await reaches(id, { status: "done", landing: "landed" });
      }

      await approve(desk, cart);
      await landed(cart);

      await reaches(discount, { status: "review" });
      await approve(phone, tax);
      if (forge) {
        await reaches(tax, { landing: "open" });
        const number = await pullOf(tax);
        const comments = [{ path: "features/tax.txt", new_position: 1, body: COMMENT }];
        await forge.ann.api("POST", `${forge.path}/pulls/${number}/reviews`, { event: "COMMENT", comments });
        await approve(desk, tax, { name: "Approve and update the pull request to main" });
        await expect
          .poll(async () => JSON.stringify(await forge.ann.api("GET", `${forge.path}/issues/${number}/comments`)))
          .toContain("It is rounded now.");
      }
      await landed(tax);

      await approve(desk, discount);
      await expect(desk.getByText("“Add the discount” conflicts with main in features.txt")).toBeVisible();
      await approve(desk, discount, { round: 1 });
      await landed(discount);

      for (const id of [checkout, receipt]) {
        await approve(desk, id);
        await landed(id);
      }

      const result = join(muster.folder, "result");
      await clone.git("clone", remote, result);
      const run = (script: string) => execute("sh", ["-ec", script], { cwd: result, env: muster.env });
      expect(await run(`${GATE}; sort features.txt; tail -1 features/tax.txt`)).toMatchObject({
        code: 0,
        stdout: `cart\ncatalog\ncheckout\ndiscount\nreceipt\ntax\n${forge ? "rounded" : "tax"}\n`,
      });
      expect(await clone.git("status", "--porcelain")).toBe("");
      const cards = await Promise.all([cart, tax, discount, checkout, receipt].map((id) => muster.show(id)));
      expect(cards.map(({ runs }) => runs.at(-1)?.host)).toEqual(["local", "local", "lab", "lab", "local"]);
      for (const { landings } of cards) expect(landings[0]?.checks).toMatchObject([{ passed: true }]);
      // The lab has its commits from the server: none of its repositories borrows from the clone, or fetches from it.
      const borrowed = await run(`grep -rh --include=alternates --include=config '' ${lab.install.folder}`);
      expect(borrowed.stdout).toContain(lab.install.folder);
      expect(borrowed.stdout).not.toContain(`${clone.path}/`);
      expect(borrowed.stdout).not.toContain(`${clone.path}\n`);

      await desk.goto(`/boards/default/cards/${discount}`);
      await expect(desk.getByRole("region", { name: "Landing", exact: true })).toContainText(
        /has landed on main.*conflicts with main in features\.txt/,
      );
    });
  });
}
