import type { Command } from "@commander-js/extra-typings";
import type { TokenView } from "@/lib/model/views/people";
import { atLeast } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { formatTime, table } from "../../text";

export function tokenVerbs(program: Command, session: Session): void {
  const tokens = verb(program, "tokens", "List, make and revoke API tokens");

  verb(tokens, "list", "List your tokens, or as an admin everyone's", { isDefault: true })
    .alias("ls")
    .option("--user <name>", "only this person's")
    .action(async ({ user }) => session.report(await session.call("tokens.list", { person: user }), formatTokens));

  writeVerb(tokens, "create", "Make a token, which is shown this once. --board binds it to one board")
    .argument("[user]", "whose token it is; yours unless given")
    .option("--label <text>", "what it is for")
    .option("--tenant <name>", "bind it to this tenant's cards")
    .option("--expires-in <duration>", "such as 12h or 90d")
    .action(async (person, { label, tenant, expiresIn }) => {
      const { board } = session.options;
      const made = await session.write("tokens.create", { person, label, board, tenant, expires_in: expiresIn });
      await session.report(made, () => made.token);
    });

  writeVerb(tokens, "revoke", "Revoke a token")
    .argument("<token-id>", "as `muster tokens list` shows it", atLeast(1))
    .action(async (id) => {
      const revoked = await session.write("tokens.revoke", { token_id: id });
      await session.report(revoked, () => `Revoked token ${id} of ${revoked.person}.`);
    });
}

function formatTokens(tokens: TokenView[]): string[] {
  const rows = tokens.map(({ id, person, board, tenant, created_at, expires_at, label }) => [
    id,
    person,
    board ?? "all",
    tenant ?? "all",
    formatTime(created_at),
    expires_at === null ? "never" : formatTime(expires_at),
    label,
  ]);
  return table(["ID", "USER", "BOARD", "TENANT", "MADE", "EXPIRES", "LABEL"], rows, "No tokens.");
}
