import { decideMany } from "@/lib/review";

export const REVIEW_OPERATIONS = { "review.decide": decideMany } as const;
