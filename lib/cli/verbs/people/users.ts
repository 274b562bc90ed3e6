import { createInterface } from "node:readline";
import type { Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { ROLES } from "@/lib/model/access";
import type { PersonView } from "@/lib/model/views/people";
import { list, listOf, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, table } from "../../text";

const ROLE_HELP = `one or more of ${ROLES.join(", ")}`;
const BOARDS_HELP = "the only boards that they are on";

export function userVerbs(program: Command, session: Session): void {
  const users = verb(program, "users", "List and set up people");
  const update = async (input: Input<"users.update">): Promise<void> =>
    session.report(await session.write("users.update", input), (person) => formatPeople([person]));
  // Ignoring --board here would put on every board someone who was meant for one.
  const boardsOf = (named?: string[]): string[] | undefined =>
    session.options.board === undefined ? named : [session.options.board, ...(named ?? [])];

  verb(users, "list", "List people", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("users.list", {}), formatPeople));

  writeVerb(users, "add", "Add a person, with an API token and a one-time sign-in link")
    .argument("<name>")
    .requiredOption("--role <roles>", ROLE_HELP, listOf(ROLES))
    .option("--boards <slugs>", BOARDS_HELP, list)
    .action(async (name, { role, boards }) => {
      const added = await session.write("users.add", { name, roles: role, boards: boardsOf(boards) });
      await session.report(added, () => [
        `Added ${added.name} (${added.roles.join(", ")}). These are shown only this once:`,
        ...facts({ "sign-in link": added.sign_in_url, token: added.token }),
      ]);
    });

  writeVerb(users, "link", "Print a new one-time sign-in link for a person")
    .argument("<name>")
    .action(async (name) => session.report(await session.write("users.link", { name }), (link) => link.sign_in_url));

  writeVerb(users, "set", "Change a person's roles or boards")
    .argument("<name>")
    .option("--role <roles>", ROLE_HELP, listOf(ROLES))
    .option("--boards <slugs>", BOARDS_HELP, list)
    .option("--all-boards", "put them on every board")
    .action((name, { role, boards, allBoards }) => {
      if (allBoards && boardsOf(boards)) throw usageError("Give --boards or --all-boards, not both.");
      return update({ name, roles: role, boards: allBoards ? null : boardsOf(boards) });
    });

  writeVerb(users, "disable", "Disable an account, and revoke its tokens, sessions and links for good")
    .argument("<name>")
    .action((name) => update({ name, disabled: true }));

  writeVerb(users, "enable", "Enable an account again")
    .argument("<name>")
    .action((name) => update({ name, disabled: false }));

  writeVerb(
    users,
    "password",
    "Set your own password. Piped in: the new one, then on a second line the current one",
  ).action(async () => {
    const { has_password } = await session.call("me.show", {});
    const prompts = has_password ? ["New password: ", "Current password: "] : ["New password: "];
    const [password, current_password] = await readSecrets(session, prompts);
    if (!password) throw usageError("No password was given.");
    const self = await session.write("me.update", { password, current_password });
    await session.report(self, () => `Set the password of ${self.name}.`);
  });

  verb(program, "whoami", "Show whom your commands act as").action(async () => {
    const self = { ...(await session.call("me.show", {})), url: (await session.connection()).url };
    await session.report(self, () => [
      `${self.name} (${self.kind})`,
      ...facts({
        roles: self.roles.join(", "),
        boards: self.boards?.join(", ") ?? "all",
        server: self.url ?? "none; commands open the data folder",
      }),
    ]);
  });
}

/** Never arguments, which other users can see. With no output stream, readline echoes nothing. */
async function readSecrets({ io }: Session, prompts: string[]): Promise<string[]> {
  const terminal = io.stdin().isTTY === true;
  const reader = createInterface({ input: io.stdin(), terminal, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  const answers: string[] = [];
  for (const prompt of prompts) {
    if (terminal) io.stderr.write(prompt);
    const line = await lines.next();
    if (terminal) io.stderr.write("\n");
    if (line.done) break;
    answers.push(line.value.replace(/^\uFEFF/, ""));
  }
  reader.close();
  return answers;
}

function formatPeople(people: PersonView[]): string[] {
  const rows = people.map(({ name, roles, boards, disabled }) => [
    name,
    roles.join(","),
    boards?.join(",") ?? "all",
    disabled ? "disabled" : "active",
  ]);
  return table(["NAME", "ROLES", "BOARDS", "STATE"], rows, "Nobody yet. `muster users add` adds someone.");
}
