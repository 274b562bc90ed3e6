import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodeHeaders } from "../scripts/lib/project.mjs";
import { bearer, CHECKOUT, execute, expect, Install, test } from "./support";

// npm keeps the user's registry settings, but not those of the `npm test` that started this.
const RUN_SETTINGS = /^(npm_(package|lifecycle|command|config_(local_prefix|allow_scripts))|MUSTER_|GIT_|INIT_CWD)/i;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !RUN_SETTINGS.test(name))),
  ...nodeHeaders(),
  // SQLite compiles three times as fast unoptimised.
  CFLAGS: "-O0",
  CXXFLAGS: "-O0",
};

async function must(cwd: string, program: string, ...args: string[]) {
  const { code, stdout, stderr } = await execute(program, args, { cwd, env });
  expect(code, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

/** Installs the package into an empty project, and returns where it went. */
async function installPackage(scratch: Install, source: string) {
  const project = scratch.makeFolder("project");
  const allowScripts = { "better-sqlite3": true };
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, allowScripts }));
  await must(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source);
  return { bin: join(project, "node_modules/.bin/muster"), folder: join(project, "node_modules/muster-board") };
}

async function expectMainJob(bin: string) {
  const muster = new Install(bin);
  try {
    await muster.start();
    const { token } = await muster.json(["users", "add", "reviewer", "--role", "reviewer"]);
    const command = 'muster request-review "$MUSTER_CARD" --summary "Found $(grep -o pear | wc -l | tr -d " ") pears"';
    await muster.json(["lanes", "add", "counter", "--command", command]);
    const { id } = await muster.json(["create", "Count fruit", "--body", "pear plum pear", "--assignee", "counter"]);
    await expect.poll(() => muster.status(id)).toBe("review");

    const page = await fetch(`${muster.url}/boards/default/cards/${id}`, { headers: bearer(token) });
    const html = await page.text();
    expect(page.status).toBe(200);
    expect(html).toContain("Found 2 pears");
    const assets = [...html.matchAll(/(?:src|href)="(\/_next\/static\/[^"]+)"/g)].map(([, path]) => path);
    expect(assets).not.toEqual([]);
    for (const path of assets) expect((await fetch(muster.url + path)).status, path).toBe(200);

    expect(await muster.cli(["approve", id], { token })).toMatchObject({ code: 0 });
    expect(await muster.status(id)).toBe("done");
  } finally {
    await muster.dispose();
  }
}

test("the tarball runs the main job, and holds no path or binary of this machine", async ({ install }) => {
  // `npm test` has built it; without its hook, packing cannot change the build that other tests are running.
  const packed = await must(
    CHECKOUT,
    "npm",
    "pack",
    "--ignore-scripts",
    "--json",
    "--pack-destination",
    install.folder,
  );
  const { bin, folder } = await installPackage(install, join(install.folder, JSON.parse(packed)[0].filename));

  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const namesCheckout = (text: string) =>
    [`"${CHECKOUT}"`, `"${CHECKOUT}/`, `//${CHECKOUT}/`].some((form) => text.includes(form));
  expect(files.filter((file) => file.endsWith(".node") || namesCheckout(readFileSync(file, "utf8")))).toEqual([]);
  await expectMainJob(bin);
});

test("a git URL builds itself and runs the main job", async ({ install }) => {
  // A repository of the working tree, so that changes are tested before they are committed.
  const repository = install.makeFolder("repository");
  const listed = await must(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(repository, file));
  }
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((s) => ["-c", s]);
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Snapshot"]]) {
    await must(repository, "git", ...settings, ...args);
  }

  await expectMainJob((await installPackage(install, `git+file://${repository}`)).bin);
});
