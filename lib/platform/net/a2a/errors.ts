/** Why a peer cannot be talked to. The fleet probe reports these words. */
export type PeerTrouble = "unreachable" | "unauthorized" | "busy" | "incompatible";

export class PeerError extends Error {
  constructor(
    readonly trouble: PeerTrouble,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}
