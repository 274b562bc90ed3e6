export const CHECK_OPERATIONS = {} as const;
