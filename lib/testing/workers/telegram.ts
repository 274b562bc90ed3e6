import { onTestFinished } from "vitest";
import type { Role } from "@/lib/model/access";
import { OutboxSender } from "@/lib/people/notifications";
import { startTelegram } from "@/lib/testing/receivers";
import { telegram } from "@/workers/telegram";
import { startTicks } from "@/workers/worker-loop";
import { createFleet } from "./fleet";

/** A fleet whose bot is a stand-in on loopback. */
export async function createBot() {
  const server = await startTelegram();
  onTestFinished(server.close);
  const fleet = createFleet({ BOT: "1:made-up", OTHER_BOT: "2:made-up" });
  const { app, owner } = fleet;
  await app.database.write((db) => db.setting.create({ data: { key: "fetch_allow", value: `["${server.host}"]` } }));
  const addTarget = () => owner.call("targets.add", { address: "telegram", location: server.url, variable: "BOT" });
  await addTarget();

  function start() {
    const stop = startTicks(app, [telegram]);
    onTestFinished(stop);
    return stop;
  }

  let heard = 0;
  /** Empties the outbox, and gives what the bot has said since it was last asked. A new sender owes no chat a rest. */
  async function news() {
    while (await new OutboxSender(app).drain());
    const fresh = server.sent.slice(heard);
    heard = server.sent.length;
    return fresh;
  }

  async function say(chat: number, text: string | undefined, more?: object) {
    await server.confirmed(server.write(chat, text, more));
    return (await news()).map((message) => message.text).join("\n");
  }

  return {
    ...{ ...fleet, server, addTarget, start, news, say },
    alerts: async () => (await owner.call("attention.list", {})).items.filter(({ kind }) => kind === "alert"),
    async paired(name: string, chat: number, role: Role = "member") {
      const person = await fleet.person(name, role);
      await say(chat, `/pair ${(await person.call("telegram.pair", {})).code}`);
      return person;
    },
  };
}
