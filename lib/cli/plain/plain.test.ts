import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { z } from "zod";
import * as field from "@/lib/model/fields";
import { evaluate } from "@/scripts/lib/bundler.mjs";
import { inRoot } from "@/scripts/lib/project.mjs";
import { createProgram } from "../program";
import { Session } from "../session";
import { plain } from ".";
import { fieldsOfInput, MANIFEST } from "./manifest";

const snooze = z.strictObject({
  ...field.cardRef,
  ...field.runGuard,
  reason: field.note.optional(),
  until: field.instant.optional(),
  wait: field.duration.optional().describe("How long"),
  grace_seconds: z.int().nullable().optional().describe("Null for no grace"),
  tries: z.int().positive().default(3),
  max_usd: z.number().nullable().optional(),
  loud: z.boolean().optional(),
  effort: z.enum(["none", "high"]).nullable().optional(),
  wake: z.array(field.name).optional(),
  globs: z.array(field.path).optional(),
  extra: z.object({ size: z.int() }).optional(),
});

/** Declares a verb for an operation that the CLI has never heard of, and returns what a command line sends to it. */
async function run(line, { usage = "snooze [id] [reason...]", input = snooze, settings = {}, env = {} } = {}) {
  const described = { summary: "Snooze a card", mode: "write", fields: fieldsOfInput(input) };
  Object.defineProperty(MANIFEST, "cards.snooze", { value: described, configurable: true });
  let printed = "";
  const out = new Writable({
    write(chunk, _encoding, done) {
      printed += chunk;
      done();
    },
  });
  const session = new Session({ env, stdout: out, stderr: out });
  session.write = async (_name, sent) => sent;
  const program = createProgram(session);
  plain(usage, "cards.snooze", JSON.stringify, settings)(program, session);
  program.commands[0].configureHelp({ helpWidth: 200 });
  const failure = await program.parseAsync(line.split(" "), { from: "user" }).then(
    () => null,
    (error) => error,
  );
  return failure ? printed || failure.message : JSON.parse(printed);
}

test("each field of an operation is a flag, read as its schema asks", async () => {
  expect(await run("snooze t_1")).toEqual({ id: "t_1" });
  expect(await run("snooze t_1 too late --board ops --until 99 --wait 2h --grace 2m --tries 5 --no-loud")).toEqual({
    ...{ id: "t_1", board: "ops", reason: "too late" },
    ...{ until: 99, wait: "2h", grace_seconds: 120, tries: 5, loud: false },
  });
  expect(await run('snooze t_1 --max-usd $0.5 --wake a,b --wake c --globs *.{a,b} --extra {"size":1}')).toEqual({
    ...{ id: "t_1", max_usd: 0.5, extra: { size: 1 } },
    ...{ wake: ["a", "b", "c"], globs: ["*.{a,b}"] },
  });
});

test("none clears a field or empties a list, unless it is one of the choices", async () => {
  expect(await run("snooze t_1 --grace none --max-usd none --wake none --globs none --effort none")).toEqual({
    ...{ id: "t_1", grace_seconds: null, max_usd: null },
    ...{ wake: [], globs: [], effort: "none" },
  });
  expect(await run("snooze t_1 --effort default")).toEqual({ id: "t_1", effort: null });
});

test("a worker's own card and run are meant when it names none", async () => {
  const env = { MUSTER_CARD: "t_own", MUSTER_RUN_ID: "7" };
  expect(await run("snooze", { env })).toEqual({ id: "t_own", run_id: 7 });
  expect(await run("snooze t_other --run-id 8", { env })).toEqual({ id: "t_other", run_id: 8 });
  expect(await run("snooze")).toBe("Name a card, by its id.");
});

test("the help has the operation's words, with none in place of null", async () => {
  const help = await run("snooze --help");
  expect(help).toContain("Snooze a card");
  expect(help).toMatch(/--idempotency-key <key>/);
  expect(help).toMatch(/--wait <duration> +how long\n/);
  expect(help).toMatch(/--grace <duration> +none for no grace\n/);
  expect(help).toMatch(/--tries <number> +3 unless given\n/);
});

test.each([
  ["--tries 0", "It must be at least 1."],
  ["--max-usd lots", "It must be an amount"],
  ["--effort low", "Allowed choices are none, high, default."],
  ["--extra {", "It must be JSON"],
  ["--wake a --everyone", "Give --wake or --everyone, not both."],
])("%s is refused", async (flags, message) => {
  const settings = { fields: { wake: [{}, { flag: "--everyone", sets: null }] } };
  expect(await run(`snooze t_1 ${flags}`, { settings })).toContain(message);
});

test("a required field that is missing is asked for by its flag", async () => {
  const input = snooze.extend({ reason: field.note.describe("Why it can wait") });
  const settings = { fields: { reason: "--why <text>" } };
  expect(await run("snooze t_1", { usage: "snooze <id>", input, settings })).toBe("Give --why: why it can wait.");
});

test("the fields of an object can be flags of their own", async () => {
  const settings = { fields: { extra: { spread: {} } } };
  expect(await run("snooze t_1 --size 2", { settings })).toEqual({ id: "t_1", extra: { size: 2 } });
  expect(await run("snooze t_1", { settings })).toEqual({ id: "t_1" });
});

test("a shorthand sends its own values, and takes no flags", async () => {
  const settings = { only: { loud: true } };
  expect(await run("snooze t_1", { settings })).toEqual({ id: "t_1", loud: true });
  expect(await run("snooze t_1 --no-loud", { settings })).toContain("unknown option");
});

test("the bundler gets the manifest that the tests use", async () => {
  const { exports, sources } = await evaluate(inRoot("lib/cli/plain/manifest.ts"));
  expect(exports.MANIFEST).toEqual({ ...MANIFEST });
  expect(sources).toContain(inRoot("lib/cards/shelve.ts"));
});
