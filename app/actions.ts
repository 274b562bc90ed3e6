"use server";

// Claiming, blocking and the review moves, from a page. These only translate: the rules are each operation's own, as they are for REST and the CLI.

import { type Input, invoke, type OperationName, type Output } from "@/lib/api/operations";
import type { Result } from "@/lib/model/errors";
import { currentApp } from "./_server/app";
import { requireCaller, toResult } from "./_server/caller";

type Answer<Name extends OperationName> = Promise<Result<Output<Name>>>;

export async function claimCard(input: Input<"cards.claim">, idempotencyKey?: string): Answer<"cards.claim"> {
  return call("cards.claim", input, idempotencyKey);
}

export async function blockCard(input: Input<"cards.block">, idempotencyKey?: string): Answer<"cards.block"> {
  return call("cards.block", input, idempotencyKey);
}

export async function unblockCard(input: Input<"cards.unblock">, idempotencyKey?: string): Answer<"cards.unblock"> {
  return call("cards.unblock", input, idempotencyKey);
}

export async function completeCard(input: Input<"cards.complete">, idempotencyKey?: string): Answer<"cards.complete"> {
  return call("cards.complete", input, idempotencyKey);
}

export async function requestReview(
  input: Input<"cards.requestReview">,
  idempotencyKey?: string,
): Answer<"cards.requestReview"> {
  return call("cards.requestReview", input, idempotencyKey);
}

export async function approveCard(input: Input<"cards.approve">, idempotencyKey?: string): Answer<"cards.approve"> {
  return call("cards.approve", input, idempotencyKey);
}

export async function requestChanges(
  input: Input<"cards.requestChanges">,
  idempotencyKey?: string,
): Answer<"cards.requestChanges"> {
  return call("cards.requestChanges", input, idempotencyKey);
}

export async function rejectCard(input: Input<"cards.reject">, idempotencyKey?: string): Answer<"cards.reject"> {
  return call("cards.reject", input, idempotencyKey);
}

function call<Name extends OperationName>(name: Name, input: unknown, idempotencyKey: unknown): Answer<Name> {
  const options = { idempotencyKey: typeof idempotencyKey === "string" ? idempotencyKey : undefined };
  return toResult(async () => invoke(currentApp(), await requireCaller(), name, input, options));
}
