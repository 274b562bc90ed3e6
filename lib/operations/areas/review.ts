export const REVIEW_OPERATIONS = {} as const;
