import { z } from "zod";

export const PEER_ID_CHARACTERS = 1000;
const peerId = z.string().min(1).max(PEER_ID_CHARACTERS);

/** What a run has sent to an A2A peer, and how far that has come. */
export const peerTask = z.object({
  peer: peerId.describe("A digest of the lane's URL"),
  state: z.enum(["sending", "working", "asked", "finished", "dropped"]),
  message_id: peerId.describe("Stored before the message is sent"),
  task_id: peerId.nullable(),
  context_id: peerId.nullable(),
  answers: peerId.nullable().describe("A digest of the question that the message answers"),
  may_resend: z.boolean().optional().describe("The peer turned the message away, or a person has been asked about it"),
  seen_comment: z.int().min(0).describe("The card's last comment that the peer is known to have"),
});
export type PeerTask = z.output<typeof peerTask>;

export interface StoredPeerTask {
  task: PeerTask;
  turn: number;
  /** The conversation's message that the task is about. */
  message: number | null;
}

export const peerTaskView = z.object({
  last: peerTask.nullable(),
  unfinished: z.boolean().describe("An earlier run left it, and this one must carry it on"),
  comments: z.array(z.string()).describe("Those that the peer has not had"),
  latest_comment: z.int(),
  new_files: z
    .array(z.string())
    .describe("The names of those that others have attached since the peer's last run began"),
  own_files: z
    .array(z.object({ filename: z.string(), path: z.string() }))
    .describe("What the lane has handed off on this card, with where it lay in the workspace"),
});
export type PeerTaskView = z.output<typeof peerTaskView>;
