import { expect, test } from "vitest";
import type { App } from "@/lib/platform/context";
import { forgeAddress } from "./address";

const TOKENS = { GH_TOKEN: "for-github", GITEA_TOKEN: "for-gitea", OWN: "for-this-one" };
const BLANK = { name: "r", remote: null, forge: null, forgeUrl: null, tokenVariable: null };

function find(settings: object, env = {}, older: object[] = []) {
  const app = { env: { ...TOKENS, ...env } } as unknown as App;
  const others = older.map((other) => ({ ...BLANK, ...other }));
  const { kind, address, slug, token } = forgeAddress(app, { ...BLANK, ...settings }, others);
  return `${kind} ${address} ${slug} ${token}`;
}

test.each([
  ["https://github.com/o/r.git", "github https://api.github.com o/r for-github"],
  ["git@github.com:o/r", "github https://api.github.com o/r for-github"],
  ["ssh://git@ssh.github.com:443/o/r.git/", "github https://api.github.com o/r for-github"],
  ["http://example.com:3000/code/git/o/r.js.git", "gitea http://example.com:3000/code/git/api/v1 o/r.js for-gitea"],
  ["ssh://git@example.com:2222/o/r.git", "gitea https://example.com/api/v1 o/r for-gitea"],
])("the forge follows from %s", (remote, expected) => {
  expect(find({ remote })).toBe(expected);
});

test("GitHub Enterprise is known by GITHUB_API_URL, or by the repository's settings", () => {
  const remote = "git@example.com:o/r.git";
  const api = "https://example.com/api/v3";
  expect(find({ remote }, { GITHUB_API_URL: api })).toBe(`github ${api} o/r for-github`);
  expect(find({ remote, forge: "github", tokenVariable: "OWN" })).toBe(`github ${api} o/r for-this-one`);
  expect(find({ remote: "/srv/r.git", forgeUrl: "https://x.ghe.com/o/r", tokenVariable: "OWN" })).toContain(
    "github https://api.x.ghe.com ",
  );
});

test("a token goes to no other forge than its own", () => {
  const remote = "https://example.com/o/r";
  const enterprise = { GITHUB_API_URL: "https://example.com/api/v3" };
  expect(() => find({ remote, tokenVariable: "GH_TOKEN" })).toThrow("is not sent to https://example.com/api/v1");
  expect(() => find({ remote, forge: "github" })).toThrow("--token-env");
  expect(() => find({ remote: "git@github.com:o/r" }, enterprise)).toThrow("is not sent to https://api.github.com");
  expect(() => find({ remote }, {}, [{ remote: "https://example.org/o/first" }])).toThrow(
    "GITEA_TOKEN is the token for",
  );
  expect(find({ remote }, {}, [{ remote: "git@example.com:o/first" }])).toContain("for-gitea");
});

test("what is missing is named", () => {
  for (const remote of [null, "/srv/o/r.git", "file:///srv/o/r", "git@gitlab.com:o/r", "https://example.com/r"])
    expect(() => find({ remote })).toThrow("--forge-url");
  expect(() => find({ remote: "https://example.com/o/r" }, { GITEA_TOKEN: " " })).toThrow("Set GITEA_TOKEN");
  expect(() => find({ remote: "git@github.com:o/r", tokenVariable: "UNSET" })).toThrow("Set UNSET");
});
