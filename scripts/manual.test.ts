import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import MarkdownIt from "markdown-it";
import { split } from "shlex";
import { expect, test } from "vitest";
import { processIo } from "@/lib/cli/io";
import { programWithVerbs } from "@/lib/cli/run";
import { Session } from "@/lib/cli/session";

function parse(markdown: string) {
  const tokens = new MarkdownIt().parse(markdown, {});
  const inline = tokens.flatMap((token) => token.children ?? []);
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === "heading_open");
  return {
    links: inline
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((link) => !/^https?:/.test(link)),
    // As GitHub makes them.
    anchors: headings.map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    ),
    scripts: tokens.filter(({ type, info }) => type === "fence" && info === "sh").map(({ content }) => content),
  };
}

const manual = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".md"));
const PAGES = new Map(
  ["README.md", "CONTRIBUTING.md", ...manual.map((file) => join("docs", file))].map((path) => [
    path,
    parse(readFileSync(path, "utf8")),
  ]),
);

function follow(page: string, link: string) {
  const [file, anchor] = decodeURI(link).split("#");
  return { path: file ? join(dirname(page), file) : page, anchor };
}

function resolves(page: string, link: string) {
  const { path, anchor } = follow(page, link);
  return anchor ? (PAGES.get(path)?.anchors.includes(anchor) ?? false) : existsSync(path);
}

const PROGRAM = programWithVerbs(new Session(processIo()));

/** The words after each `muster` that starts a command, in a quoted lane command too. */
function commandsIn(script: string): string[][] {
  const starts = /(?:^|[$]\(|[|&;] |\b(?:if|\w+=\S*) )\s*muster ((?:"[^"]*"|'[^']*'|\\\n|[^\n'"#|&;<>)])*)/gm;
  return [...script.matchAll(starts)].flatMap(([, line]) => {
    const words = split(line.replaceAll("\\\n", " "));
    return [words, ...words.flatMap(commandsIn)];
  });
}

/** The first verb or flag that the CLI does not have. */
function unknownIn(words: string[], command: Command = PROGRAM): string | undefined {
  const named = (name: unknown) => command.commands.find((sub) => [sub.name(), ...sub.aliases()].includes(`${name}`));
  const verb = named(words[0]);
  if (verb) return unknownIn(words.slice(1), verb as Command);
  const implied = named(Reflect.get(command, "_defaultCommandName"));
  if (implied) return unknownIn(words, implied as Command);
  if (command.registeredArguments.length === 0 && /^[^-]/.test(words[0] ?? "")) return words[0];
  const flags = ["--help", ...command.options.flatMap(({ long, short }) => [long, short])];
  return words.find((word) => /^--?[a-z][\w-]*$/.test(word) && !flags.includes(word));
}

const unknownInScript = (script: string) => commandsIn(script).flatMap((words) => unknownIn(words) ?? []);

test("every relative link and anchor resolves", () => {
  const broken = [...PAGES].flatMap(([page, { links }]) =>
    links.filter((link) => !resolves(page, link)).map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
  expect(resolves("README.md", "docs/README.md#guides")).toBe(true);
  expect(resolves("README.md", "docs/README.md#no-such-heading")).toBe(false);
  expect(resolves("README.md", "docs/no-such-page.md")).toBe(false);
});

test("the index lists every page of the manual", () => {
  const index = "docs/README.md";
  const listed = [index, ...(PAGES.get(index)?.links ?? []).map((link) => follow(index, link).path)];
  expect(manual.filter((file) => !listed.includes(join("docs", file)))).toEqual([]);
});

test("every verb and flag in a shell example exists", () => {
  const unknown = [...PAGES].flatMap(([page, { scripts }]) =>
    scripts.flatMap(unknownInScript).map((word) => `${page}: ${word}`),
  );
  expect(unknown).toEqual([]);
});

test.each([
  ["muster crate 'A card'", "crate"],
  ["muster lanes ad coder", "ad"],
  ["id=$(muster create 'A card' \\\n  --asignee coder --json | jq -r .id)", "--asignee"],
  ["MUSTER_TOKEN=… muster approve t_1a2b3c4d --squash  # --merge", "--squash"],
  ["muster lanes add x --command 'make -s &&\n  muster complete --sumary Done'", "--sumary"],
])("a mistake is noticed in %j", (script, word) => {
  expect(unknownInScript(script)).toEqual([word]);
});
