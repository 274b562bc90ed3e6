import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { OPERATIONS, type OperationName } from "@/lib/api/operations";
import { idsOf, sampleOf } from "@/lib/testing/http/samples";
import { makeThings } from "@/lib/testing/http/things";
import { brief, NAMES, startWalk } from "@/lib/testing/http/walk";
import { ANYONE, WHO_MAY } from "@/lib/testing/http/who-may";
import { SKILL } from "@/lib/testing/patches/learning";
import { inputSchemaOf, type JsonSchema } from "./input";

const LONG = { tags: ["exhaustive"] };

const whoMay = (name: OperationName) => WHO_MAY.find((row) => row.name === name)?.who ?? [];
const fieldsOf = (name: OperationName) => inputSchemaOf(name).properties ?? {};
const accepts = (schema: JsonSchema, type: string) =>
  [schema, ...(schema.anyOf ?? [])].some((one) => one.type === type);

test("no route answers to a foreign Host, and none writes for another site's page", LONG, async () => {
  const { call, send, live, things } = await startWalk();
  const wrong: string[] = [];
  const check = (what: string, answer, says: string) => {
    if (answer.status !== 403 || answer.wrote || !answer.body.includes(says)) wrong.push(`${what}: ${brief(answer)}`);
  };
  const foreign = { ...live.admin, host: "elsewhere.example" };
  const forged = [{ origin: "https://elsewhere.example" }, { "sec-fetch-site": "cross-site" }];

  for (const name of NAMES) {
    const sample = sampleOf(name, things);
    check(`${name} at a foreign host`, await call(name, sample, foreign), "host name");
    // Signing in reads no cookie, and sets none.
    if (whoMay(name).includes(ANYONE)) continue;
    for (const [index, headers] of forged.entries()) {
      // That no GET writes is checked in credentials.test.ts. By name, every operation is a POST.
      const byName = index === 1 || OPERATIONS[name].route.startsWith("GET");
      check(
        `${name} from another site`,
        await call(name, sample, { ...live.cookie, ...headers }, { byName }),
        "another site",
      );
    }
  }
  for (const path of ["/api/health", "/api/v1/openapi.json", "/api/v1/events/stream", "/.well-known/agent-card.json"]) {
    check(path, await send("GET", path, foreign), "host name");
  }
  for (const path of ["/api/mcp", "/api/a2a", `/api/hooks/jobs/${things.job}`]) {
    check(path, await send("POST", path, foreign, "{}"), "host name");
  }
  for (const path of ["/api/mcp", "/api/a2a"]) {
    for (const headers of forged)
      check(path, await send("POST", path, { ...live.admin, ...headers }, "{}"), "another site");
  }
  expect(wrong).toEqual([]);
});

test("a credential of one board reads and changes nothing of another, whichever field names it", LONG, async () => {
  const { call, live, things, world, mark, startFrom } = await startWalk();
  const theirs = await makeThings(world, things.shared, "secret", "rival");
  await startFrom(await mark());
  const [ownIds, theirIds] = [idsOf(things), idsOf(theirs)];
  const wrong: string[] = [];
  let tried = 0;

  for (const name of NAMES) {
    // The board's admin passes the most checks, so that only the boundary can stop it. A run is bound in another way.
    const mayCall = (callers: string[]) => callers.find((caller) => whoMay(name).includes(caller)) ?? [];
    const own = sampleOf(name, things);
    const whole = sampleOf(name, theirs);
    const naming = Object.keys(fieldsOf(name)).filter(
      (field) => field in theirIds && theirIds[field] !== ownIds[field],
    );
    const attempts = [
      ...(JSON.stringify(whole) === JSON.stringify(own) ? [] : [["all", whole]]),
      ...naming.map((field) => [field, { ...own, [field]: theirIds[field] }]),
      ...(OPERATIONS[name].mode === "read" ? [["none", own]] : []),
    ];
    for (const caller of [mayCall(["bound"]), mayCall(["lead", "run"])].flat()) {
      for (const [field, input] of attempts) {
        const answer = await call(name, input, live[caller], {
          byName: !OPERATIONS[name].upload && !OPERATIONS[name].download,
        });
        tried += 1;
        const leaked = /Words of (secret|rival)|is on \\"secret/.test(answer.body);
        // A false claim to have created a card is refused, and noted on the claimer's own card.
        const changed = answer.wrote && !(field === "created_cards" && answer.status === 409);
        if (leaked || changed || answer.status >= 500)
          wrong.push(`${name}: ${caller} with their ${field}: ${brief(answer)}`);
      }
    }
  }
  expect(wrong).toEqual([]);
  expect(tried).toBeGreaterThan(500);
  expect((await call("cards.show", sampleOf("cards.show", theirs), live.admin, { byName: true })).body).toContain(
    "Words of rival",
  );
});

test("no text in any field is a path that leads out of the data folder", LONG, async () => {
  const { call, live, things, outside, world } = await startWalk();
  const { root } = world.app.home;
  // A canary of each shape that Muster reads, on every level that the climb can reach.
  const bait = `${SKILL.replace("deploy", "canary")}\nThe canary sang.\n`;
  for (let folder = dirname(root); folder.startsWith(outside); folder = dirname(folder)) {
    mkdirSync(join(folder, "canary"));
    for (const file of ["canary.md", "canary/SKILL.md"]) writeFileSync(join(folder, file), bait);
  }
  const around = () =>
    readdirSync(outside, { recursive: true, withFileTypes: true })
      .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const)
      .filter(([path]) => !path.startsWith(root))
      .map(([path, isFile]) => [path, isFile && readFileSync(path, "utf8")]);
  const before = around();
  const climb = "../../../../canary";
  const PROSE = /^(title|body|text|reason|summary|description|result|prompt|note|detail|error)$/;
  const wrong: string[] = [];

  for (const name of NAMES) {
    const caller = ["admin", ...whoMay(name)].find((one) => whoMay(name).includes(one) && one in live);
    for (const [field, schema] of Object.entries(fieldsOf(name)) as [string, JsonSchema][]) {
      if (PROSE.test(field) || schema.enum) continue;
      const texts =
        field === "target" ? ["memory:", "skill:", "skill:deploy/", "file:app/"].map((kind) => kind + climb) : [climb];
      const isList = accepts(schema, "array") && (schema.items as JsonSchema)?.type === "string";
      for (const value of isList ? [texts] : accepts(schema, "string") ? texts : []) {
        const answer = await call(name, { ...sampleOf(name, things), [field]: value }, live[caller ?? "admin"]);
        if (answer.status >= 500 || answer.body.includes("canary sang"))
          wrong.push(`${name} ${field}: ${brief(answer)}`);
      }
    }
  }
  expect(wrong).toEqual([]);
  expect(around()).toEqual(before);
});
