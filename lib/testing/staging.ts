import type { Status } from "@/lib/model/statuses";
import type { World } from "./world";

/** Makes a card and brings it to a status, by the owner's ordinary moves. */
export async function cardIn(world: World, status: Status) {
  const { owner } = world;
  const parents = status === "todo" ? [(await world.card()).id] : [];
  const { id } = await world.card({ parents, triage: status === "triage" });
  if (status === "scheduled") await owner.call("cards.schedule", { id });
  if (status === "running") await owner.call("cards.claim", { id });
  if (status === "blocked") await owner.call("cards.block", { id });
  if (status === "review") await owner.call("cards.requestReview", { id });
  if (status === "done") await owner.call("cards.complete", { id });
  if (status === "archived") await owner.call("cards.archive", { id });
  return id;
}

export function attach(client: World["owner"], id: string, filename: string, content: string) {
  return client.call("attachments.add", { id, filename }, { upload: [Buffer.from(content)] });
}

export async function downloadText(client: World["owner"], attachment_id: number) {
  const chunks: Uint8Array[] = [];
  for await (const chunk of (await client.download("attachments.download", { attachment_id })).content)
    chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}
