import { expect, test } from "vitest";
import { clientFor } from "@/lib/api/operations";
import { STRANGER } from "@/lib/model/access";
import { scriptedHost } from "@/lib/testing/hosts";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

function peopleWorld() {
  const world = createWorld();
  const stranger = clientFor(world.app, STRANGER);
  const secretOf = (url: string | null) => url?.split("/").at(-1) ?? "";
  const redeem = (url: string | null) => stranger.call("sessions.redeemLink", { token: secretOf(url) });
  const signIn = (name: string, password: string) => stranger.call("sessions.signIn", { name, password });
  return { ...world, secretOf, redeem, signIn };
}

test("the first link makes the first admin, and no other set-up link works after it", async () => {
  const { owner, redeem, as } = peopleWorld();
  const setup = async () => (await owner.call("users.setupLink", {})).sign_in_url;
  const [first, second] = [await setup(), await setup()];

  await refused(redeem(first), "unauthenticated");
  const { session, first_admin } = await redeem(second);

  expect([first_admin, (await as(session).call("me.show", {})).roles]).toEqual([true, ["admin"]]);
  await refused(redeem(second), "unauthenticated");
  expect(await setup()).toBeNull();
  await refused(as(session).call("users.update", { name: "admin", roles: ["member"] }), "conflict", "no admin");
});

test("a link works once even in a race, expires, and is no token", async () => {
  const { owner, redeem, secretOf, as, clock } = peopleWorld();
  const { sign_in_url, token } = await owner.call("users.add", { name: "mem", roles: ["member"] });
  await refused(as(secretOf(sign_in_url)).call("me.show", {}), "unauthenticated");
  await refused(redeem(token), "unauthenticated");

  const tries = await Promise.allSettled([redeem(sign_in_url), redeem(sign_in_url)]);

  expect(tries.map((attempt) => attempt.status).sort()).toEqual(["fulfilled", "rejected"]);
  const later = await owner.call("users.link", { name: "mem" });
  clock.advance(7 * 86_400);
  await refused(redeem(later.sign_in_url), "unauthenticated", "expired");
});

test("a password signs in, is changed only by knowing it, and a change ends other sessions", async () => {
  const { signIn, as, clock, ...world } = peopleWorld();
  const member = await world.person("mem", "member");
  await refused(signIn("mem", ""), "unauthenticated", "do not match");
  await refused(member.call("me.update", { password: "short" }), "invalid", "8 characters");
  await member.call("me.update", { password: "first pässword" });
  const signedIn = async () => as((await signIn(" Mem", "first pässword".normalize("NFD"))).session);
  const [here, there] = [await signedIn(), await signedIn()];
  clock.advance(3600);

  await refused(here.call("me.update", { password: "second password" }), "forbidden", "current password");
  await here.call("me.update", { password: "second password", current_password: "first pässword" });

  await refused(there.call("me.show", {}), "unauthenticated", "revoked");
  await refused(signIn("mem", "first pässword"), "unauthenticated");
  await here.call("sessions.signOut", {});
  await refused(here.call("me.show", {}), "unauthenticated");
  expect(JSON.stringify(await world.app.database.read((db) => db.person.findMany()))).not.toContain("second password");
});

test("a token is shown once, expires, and is revoked by its holder or an admin only", async () => {
  const { as, clock, owner, ...world } = peopleWorld();
  const [member, other] = [await world.person("mem", "member"), await world.person("other", "member")];
  const brief = await member.call("tokens.create", { expires_in: "1h" });
  const lasting = await member.call("tokens.create", { label: "CI" });

  expect(await member.call("tokens.list", {})).toHaveLength(3);
  expect(await other.call("tokens.list", { person: "mem" })).toEqual([]);
  expect(JSON.stringify(await world.app.database.read((db) => db.credential.findMany()))).not.toContain("mst_");
  await refused(other.call("tokens.revoke", { token_id: lasting.id }), "not_found");
  clock.advance(3600);
  await refused(as(brief.token).call("me.show", {}), "unauthenticated", "expired");
  expect((await as(lasting.token).call("me.show", {})).name).toBe("mem");
  await owner.call("tokens.revoke", { token_id: lasting.id });
  await refused(as(lasting.token).call("me.show", {}), "unauthenticated", "revoked");
});

test("disabling someone ends their tokens, links and claims' tokens for good", async () => {
  const { owner, redeem, ...world } = peopleWorld();
  const member = await world.person("mem", "member");
  const link = await owner.call("users.link", { name: "mem" });
  const run = await world.claim((await world.card({ assignee: "mem" })).id, member);

  await owner.call("users.update", { name: "mem", disabled: true });
  await refused(owner.call("users.link", { name: "mem" }), "conflict", "disabled");
  await owner.call("users.update", { name: "mem", disabled: false });

  for (const client of [member, run]) await refused(client.call("me.show", {}), "unauthenticated");
  await refused(redeem(link.sign_in_url), "unauthenticated");
});

test("names are unique and not reserved, and only admins hear of accounts", async () => {
  const world = createWorld();
  const member = await world.person("mem", "member");

  await refused(world.person("MEM", "viewer"), "conflict", "already named");
  await refused(world.person("owner", "viewer"), "invalid");
  await refused(member.call("me.update", { name: "builder" }), "forbidden");
  expect((await member.call("events.list", { cursor: 0 })).events).toEqual([]);
});

test("a newer link, a sign-in or a new password ends a person's older links, and nobody else's", async () => {
  const { owner, redeem, signIn, as } = peopleWorld();
  const invited = await owner.call("users.add", { name: "mem", roles: ["member"] });
  const other = await owner.call("users.add", { name: "other", roles: ["member"] });
  const link = async () => (await owner.call("users.link", { name: "mem" })).sign_in_url;
  const newer = await link();
  await refused(redeem(invited.sign_in_url), "unauthenticated", "replaced");
  const { session } = await redeem(newer);

  const beforePassword = await link();
  await as(session).call("me.update", { password: "a long password" });
  await refused(redeem(beforePassword), "unauthenticated");
  const beforeSignIn = await link();
  await signIn("mem", "a long password");
  await refused(redeem(beforeSignIn), "unauthenticated");
  expect((await redeem(other.sign_in_url)).name).toBe("other");
});

test("a link is kept, and not used, where someone else is signed in", async () => {
  const { owner, secretOf, app } = peopleWorld();
  const token = secretOf((await owner.call("users.add", { name: "mem", roles: ["member"] })).sign_in_url);
  const open = (signed_in_as: string) => clientFor(app, STRANGER).call("sessions.redeemLink", { token, signed_in_as });
  await refused(open("chief"), "conflict", "signed in as chief, and this link is for mem");
  expect((await open("mem")).name).toBe("mem");
});

test("a person and a lane that starts workers never share a name", async () => {
  const world = peopleWorld();
  const { owner } = world;
  for (const name of ["coder", "admin"]) await owner.call("lanes.add", { name, command: "true" });
  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await scriptedHost(world, "far");
  const hosted = (await owner.call("lanes.list", {})).find(({ remote }) => remote).name;
  const { name, session } = await world.redeem((await owner.call("users.setupLink", {})).sign_in_url);
  expect(name).toBe("admin-2");

  for (const taken of ["Coder", hosted]) await refused(world.person(taken, "member"), "conflict", "A lane is named");
  for (const taken of ["coder", "desk", hosted])
    await refused(world.as(session).call("me.update", { name: taken }), "conflict", "A lane is named");
  await refused(owner.call("lanes.add", { name, command: "true" }), "conflict", "A person is named");
  const claimer = await world.person("desk", "member");
  expect((await world.claim((await world.card({ assignee: "desk" })).id, claimer)).runId).toBeGreaterThan(0);
});
