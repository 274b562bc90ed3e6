export const BREAKER_OPERATIONS = {} as const;
