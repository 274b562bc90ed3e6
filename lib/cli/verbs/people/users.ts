import { createInterface } from "node:readline";
import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { decodeText } from "@/lib/model/decode";
import type { PersonView } from "@/lib/model/views/people";
import { usageError } from "../../options";
import { group, plain, several } from "../../plain";
import { verb, writeVerb } from "../../program";
import { removing } from "../../removal";
import type { Session } from "../../session";
import { facts, tableOf } from "../../text";

const formatPeople = tableOf<PersonView>("Nobody yet. `muster users add` adds someone.", {
  NAME: "name",
  ROLES: ({ roles }) => roles.join(","),
  BOARDS: ({ boards }) => boards?.join(",") ?? "all",
  STATE: ({ disabled }) => (disabled ? "disabled" : "active"),
});

const roles = "--role <roles>";
const boards = { help: "the only boards that they are on; A,B or repeated" };

export const userVerbs = several([
  group("users", "List and set up people", [
    plain("list|ls", "users.list", formatPeople, { isDefault: true }),
    plain("add <name>", "users.add", formatAdded, { fields: { roles, boards }, adjust: addNamedBoard }),
    plain("link <name>", "users.link", (link) => link.sign_in_url),
    plain("set <name>", "users.update", formatPeople, {
      fields: { roles, boards: [boards, { flag: "--all-boards", help: "put them on every board", sets: null }] },
      adjust: addNamedBoard,
      warnings: removing("person").warnings,
    }),
    plain("disable <name>", "users.update", formatPeople, {
      summary: "Disable an account, and revoke its tokens, sessions and links for good",
      fields: { roles: false, boards: false, disabled: false },
      defaults: { disabled: true },
      ...removing("person"),
    }),
    plain("enable <name>", "users.update", formatPeople, {
      summary: "Enable an account again",
      only: { disabled: false },
    }),
    passwordVerb,
  ]),
  whoamiVerb,
]);

/** Ignoring --board here would put on every board someone who was meant for one. */
function addNamedBoard({ boards }: { boards?: string[] | null }, { options }: Session): { boards?: string[] } {
  if (options.board === undefined) return {};
  if (boards === null) throw usageError("Give --board or --all-boards, not both.");
  return { boards: [options.board, ...(boards ?? [])] };
}

function passwordVerb(users: Command, session: Session): void {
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
}

function whoamiVerb(program: Command, session: Session): void {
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
    answers.push(decodeText(Buffer.from(line.value), "Standard input"));
  }
  reader.close();
  return answers;
}

function formatAdded({ name, roles, sign_in_url, token }: Output<"users.add">): string[] {
  return [
    `Added ${name} (${roles.join(", ")}). These are shown only this once:`,
    ...facts({ "sign-in link": sign_in_url, token }),
  ];
}
