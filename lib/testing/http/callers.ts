import { SESSION_COOKIE } from "@/lib/api/http/security";
import { ROLES } from "@/lib/model/access";
import { VERSION } from "@/lib/model/version";
import { drawToken, sha256 } from "@/lib/platform/system/random";
import type { World } from "@/lib/testing/world";
import type { Things } from "./things";

export type Credential = Record<string, string>;

const bearer = (token: string): Credential => ({ authorization: `Bearer ${token}` });
export const tokenOfLink = (url: string): string => url.slice(url.lastIndexOf("/") + 1);

/** One of every kind of credential, as the headers that carry it. Runs are on the board of `things`. */
export async function makeCallers(world: World, things: Things) {
  const { owner } = world;
  const token = (input: object) => owner.call("tokens.create", { person: "admin", ...input });
  const link = async () => tokenOfLink((await owner.call("users.link", { name: "admin" })).sign_in_url);
  const session = async () => (await owner.call("sessions.redeemLink", { token: await link() })).session;
  const invite = async () => (await owner.call("hosts.invite", {})).code;
  const cookie = (secret: string) => ({ cookie: `${SESSION_COOKIE}=${secret}` });

  const revoked = await token({});
  await owner.call("tokens.revoke", { token_id: revoked.id });
  const leaver = await world.person("leaver", "admin");
  await owner.call("users.update", { name: "leaver", disabled: true });
  const signedOut = await session();
  await world.as(signedOut).call("sessions.signOut", {});
  const [usedCode, revokedRunner] = [await invite(), drawToken()];
  await world.as(usedCode).call("hosts.join", { version: VERSION, name: "gone", token_sha256: sha256(revokedRunner) });
  await owner.call("hosts.revoke", { name: "gone" });
  const expired = await token({ expires_in: 1 });
  world.clock.advance(1);

  const live: Record<string, Credential> = {
    ...Object.fromEntries(ROLES.map((role) => [role, bearer(things.shared.people[role].token)])),
    /** An admin's session. */
    cookie: cookie(await session()),
    owner: bearer(world.app.ownerKey),
    /** An admin's tokens, for one board and for one tenant. */
    bound: bearer((await token({ board: things.board })).token),
    tenant: bearer((await token({ tenant: things.tenant })).token),
    /** An agent's two tokens: that of its tools, and that in its environment. */
    run: bearer(things.worker.mcp_token),
    fenced: bearer(things.worker.token),
    /** Runs of an orchestrator lane and of a reviewer lane. */
    lead: bearer(things.lead.token),
    critic: bearer(things.critic.token),
    /** Runs of an admin's job and conversation. */
    job: bearer(things.jobRun.mcp_token),
    chat: bearer(things.chatRun.mcp_token),
    runner: bearer(things.shared.host.token),
    join: bearer(await invite()),
  };
  const dead: Record<string, Credential> = {
    none: {},
    "made-up": bearer(drawToken()),
    revoked: bearer(revoked.token),
    expired: bearer(expired.token),
    disabled: bearer(leaver.token),
    ended: bearer(things.ended.token),
    "signed-out": cookie(signedOut),
    "sign-in-link": bearer(await link()),
    "used-join": bearer(usedCode),
    "revoked-runner": bearer(revokedRunner),
  };
  return { live, dead };
}
