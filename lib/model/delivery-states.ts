// This file is kept apart from the schemas, so that the CLI starts without loading zod.

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];
