import type { z } from "zod";
import type { Status } from "../statuses";
import { CARD_EVENTS } from "./card-events";
import { type JOB_EVENTS, OTHER_EVENTS } from "./other-events";

/** Every kind of event that Muster writes, with the schema of its payload. */
export const EVENTS = { ...CARD_EVENTS, ...OTHER_EVENTS };

export type EventKind = keyof typeof EVENTS;
export type CardEventKind = keyof typeof CARD_EVENTS;
export type JobEventKind = keyof typeof JOB_EVENTS;

export type Payload<Kind extends EventKind> = z.output<(typeof EVENTS)[Kind]>;

/** A payload may be left out if it has no required field. */
export type PayloadField<Kind extends EventKind> =
  Record<string, never> extends Payload<Kind> ? { payload?: Payload<Kind> } : { payload: Payload<Kind> };

/** An event to write. Only the kinds that have a sentence in the timeline may name a card. */
export type NewEvent = { boardSlug?: string; runId?: number | null; status?: Status } & {
  [Kind in EventKind]: { kind: Kind; cardId?: Kind extends CardEventKind ? string | null : never } & PayloadField<Kind>;
}[EventKind];

/** Any field may be missing from a stored payload, since Hermes and older releases wrote the same kinds differently. */
export type StoredPayload<Kind extends EventKind> = Partial<Payload<Kind>>;

/** A stored event of a kind that Muster knows. Testing its `kind` narrows its `payload`. */
export type KnownEvent<Kinds extends EventKind = EventKind> = {
  [Kind in Kinds]: { kind: Kind; payload: StoredPayload<Kind> };
}[Kinds];

type RawPayload = Record<string, unknown> | null;

/** The fields of a stored payload that fit its kind's schema. One field that does not fit hides none of the others. */
export function readPayload<Kind extends EventKind>(kind: Kind, raw: RawPayload): StoredPayload<Kind> {
  const fields: Record<string, z.ZodType> = EVENTS[kind].shape;
  const fitting = Object.entries(raw ?? {}).filter(
    ([name, value]) => Object.hasOwn(fields, name) && fields[name]?.safeParse(value).success,
  );
  return Object.fromEntries(fitting) as StoredPayload<Kind>;
}

/** Null for a kind that Muster does not write, such as some of Hermes'. */
export function readEvent({ kind, payload }: { kind: string; payload: RawPayload }): KnownEvent | null {
  if (!Object.hasOwn(EVENTS, kind)) return null;
  return { kind, payload: readPayload(kind as EventKind, payload) } as KnownEvent;
}

export function isCardEvent(event: KnownEvent): event is KnownEvent<CardEventKind> {
  return event.kind in CARD_EVENTS;
}
