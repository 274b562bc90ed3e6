import { z } from "zod";
import { DELIVERY_STATES } from "../delivery-states";

export const targetView = z
  .object({
    address: z.string().describe("file:NAME, webhook:NAME or slack:NAME; slack or telegram for the bot"),
    shared: z.boolean(),
    location: z.string().nullable().describe("Its path or URL. Only admins are told"),
    location_digest: z.string().nullable().describe("Changes with the location, and stands for it in `seen`"),
    variable: z.string().nullable().describe("Only admins are told"),
    variable_set: z.boolean().nullable(),
  })
  .meta({ id: "Target" });
export type TargetView = z.output<typeof targetView>;

/** The fields of a subscription that only Hermes has a use for. */
export type SubscriptionDetails = Partial<
  Record<"user_id" | "user_id_alt" | "chat_type" | "notifier_profile" | "delivery_mode", string>
>;

export const subscriptionView = z
  .object({
    task_id: z.string().nullable(),
    platform: z.string(),
    chat_id: z.string(),
    thread_id: z.string(),
    user_id: z.string().nullable(),
    user_id_alt: z.string().nullable(),
    chat_type: z.string().nullable(),
    notifier_profile: z.string().nullable(),
    delivery_mode: z.string(),
    delivery_metadata: z.record(z.string(), z.unknown()),
    created_at: z.int(),
    last_event_id: z.int().describe("Every event up to this one is already in the outbox"),
    id: z.int(),
    scope: z.enum(["card", "board", "inbox"]),
    board: z.string().nullable(),
    to: z.string(),
    subscriber: z.string(),
  })
  .meta({ id: "Subscription" });
export type SubscriptionView = z.output<typeof subscriptionView>;

export const deliveryView = z
  .object({
    id: z.int(),
    to: z.string(),
    state: z.enum(DELIVERY_STATES),
    kind: z.string(),
    title: z.string(),
    board: z.string().nullable(),
    task_id: z.string().nullable(),
    firing_id: z.int().nullable(),
    attempts: z.int().describe("Tries that failed"),
    error: z.string().nullable(),
    created_at: z.int(),
    next_at: z.int().nullable(),
    ended_at: z.int().nullable(),
  })
  .meta({ id: "Delivery" });
export type DeliveryView = z.output<typeof deliveryView>;

export const NOTIFICATIONS_PATH = "/settings/notifications";
