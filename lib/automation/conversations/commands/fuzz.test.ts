import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLine } from "@/lib/cli/embedded-words";
import { isRefusal } from "@/lib/model/errors";
import { startChat } from "@/lib/testing/conversations/chat";
import { fuzzing } from "@/lib/testing/fuzz";
import { takeFlags, takeInterval } from "./command";
import { readGoal } from "./contract";

const UNITS = { s: 1, sec: 1, seconds: 1, m: 60, min: 60, Minutes: 60, h: 3600, hr: 3600, hours: 3600, d: 86_400 };

/** What a person might ask for: it looks like an interval, a flag or a clause here and there, and is none. */
const prose = fc
  .array(
    fc.constantFrom(...'check 5m every --timesheet a--until $HOME `id` it\'s "x" 日本語 😀 note: /tmp \\'.split(" ")),
    { maxLength: 5 },
  )
  .map((words) => ["Do", ...words].join(" "));

test("an interval is taken from the start, and the text after it is kept as typed", () => {
  const unit = fc.constantFrom(...Object.keys(UNITS));
  const part = fc.tuple(fc.integer({ min: 1, max: 10 }), fc.constantFrom("", " "), unit);
  const parts = fc.array(part, { minLength: 1, maxLength: 3 });
  const [every, joint] = [fc.constantFrom("", "every ", "Every "), fc.constantFrom("", " ")];
  const property = fc.property(
    every,
    parts,
    joint,
    fc.constantFrom(" ", ", ", ": ", "\n"),
    prose,
    (opening, spans, between, gap, rest) => {
      const seconds = spans.reduce((sum, [count, , name]) => sum + count * UNITS[name], 0);
      expect(takeInterval(opening + spans.map((span) => span.join("")).join(between) + gap + rest)).toEqual({
        seconds,
        rest,
      });
      expect(takeInterval(rest)).toEqual({ seconds: null, rest });
    },
  );
  fc.assert(property, fuzzing(500));
});

test("flags are found in any order, with any dash, and take nothing but their own text", () => {
  const flag = fc.tuple(
    fc.constantFrom("times", "until"),
    fc.constantFrom("--", "—", "–"),
    fc.constantFrom(" ", "="),
    prose,
  );
  const property = fc.property(prose, fc.uniqueArray(flag, { selector: ([name]) => name }), (head, flags) => {
    const text = [head, ...flags.map(([name, dash, gap, value]) => dash + name + gap + value)].join(" ");
    expect(takeFlags(text, ["times", "until"])).toEqual({
      head,
      flags: new Map(flags.map(([name, , , value]) => [name, value])),
    });
  });
  fc.assert(property, fuzzing(500));
});

test("each line of a goal lands in its own clause, in order, and none is lost", () => {
  const prefixes = {
    title: "",
    gates: "gate: ",
    outcome: "Done when: ",
    verification: "- verify: ",
    boundaries: "SCOPE:",
  };
  const lines = fc.array(fc.tuple(fc.constantFrom(...Object.keys(prefixes)), prose));
  const property = fc.property(prose, lines, fc.constantFrom("\n", "\r\n"), (first, others, end) => {
    const all = [["title", first], ...others];
    const { title, gates, contract } = readGoal(all.map(([kind, text]) => prefixes[kind] + text).join(end));
    const found = { ...contract, title, gates: gates.join("\n") };
    for (const kind of Object.keys(prefixes)) {
      expect(found[kind] ?? "").toBe(all.flatMap(([other, text]) => (other === kind ? text : [])).join("\n"));
    }
  });
  fc.assert(property, fuzzing(300));
});

test("the words of a /kanban line come back from their quotes as they were, with nothing expanded", () => {
  const word = fc.oneof(prose, fc.string({ unit: fc.constantFrom(..."a '\"\\$“”‘’—\n\u00a0*#"), minLength: 1 }));
  const quotes = [(text) => `'${text.replaceAll("'", "'\\''")}'`, (text) => `"${text.replace(/["\\]/g, "\\$&")}"`];
  const property = fc.property(fc.array(fc.tuple(word, fc.nat(1))), (words) => {
    expect(splitLine(words.map(([text, how]) => quotes[how](text)).join(" "))).toEqual(words.map(([text]) => text));
  });
  fc.assert(property, fuzzing(500));
});

test("any slash command is answered and leaves a sound conversation, or is refused and changes nothing", async () => {
  const { me, conversation, shown } = await startChat("judge");
  const name = fc.constantFrom("goal", "subgoal", "gate", "heartbeat", "HB", "loop", "stop", "help", "constructor");
  const words = `status pause resume clear stop add remove list gate every 5m 0s 1h30m 999999999d 1 0 -1 1e3 --times
    --until --replace please --watch —times= Check /goal /kanban " __proto__ \0 \ud800`.split(/\s+/);
  const word = fc.constantFrom(...words, "\ngate: true", "\nturns: 3", "\nturns: x", "\nverify:", "x".repeat(11_000));
  const command = fc
    .tuple(name, fc.array(word, { maxLength: 4 }))
    .map(([first, rest]) => [`/${first}`, ...rest].join(" "));
  const send = (text) => me.call("conversations.send", { conversation, text });

  const property = fc.asyncProperty(fc.array(command, { minLength: 4, maxLength: 8 }), async (commands) => {
    // Each case starts with one of each, whatever the last one left.
    for (const text of ["/goal --replace Make it pass", "/heartbeat every 5m Look", "/loop --replace 5m Look"])
      await send(text);
    for (const text of commands) {
      const before = await shown();
      const sent = await send(text).catch((error) => error);
      if (sent instanceof Error) {
        if (!isRefusal(sent) || sent.code === "internal") throw sent;
        expect(await shown()).toEqual(before);
      } else {
        expect(sent.answer.text).not.toMatch(/^$|undefined|NaN|\bnull\b|\[object/);
        const { heartbeat, loop } = await shown();
        for (const timer of [heartbeat, loop].filter(Boolean)) {
          expect([timer.seconds >= 30, timer.seconds <= 31 * 86_400, timer.prompt !== ""]).toEqual([true, true, true]);
        }
      }
    }
  });
  await fc.assert(property, fuzzing(10));
});
