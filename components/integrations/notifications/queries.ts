export const SUBSCRIPTIONS_PAGE = { limit: 20 };
export const DELIVERIES_PAGE = { limit: 20 };
