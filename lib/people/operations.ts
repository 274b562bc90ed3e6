import { showSelf, updateSelf } from "./accounts/account";
import { addPerson, linkPerson, listPeople, updatePerson } from "./accounts/manage";
import { issueSetupLink, redeemLink, signIn, signOut } from "./accounts/sign-in";
import { createToken, listTokens, revokeToken } from "./accounts/tokens";
import { listDeliveries, retryDelivery, testAddress } from "./notifications/deliveries";
import { listSubscriptions, subscribe, unsubscribe } from "./notifications/subscriptions";
import { addTarget, listTargets, removeTarget, updateTarget } from "./notifications/targets";

export const OPERATIONS = {
  "me.show": showSelf,
  "me.update": updateSelf,
  "sessions.signIn": signIn,
  "sessions.redeemLink": redeemLink,
  "sessions.signOut": signOut,
  "tokens.list": listTokens,
  "tokens.create": createToken,
  "tokens.revoke": revokeToken,
  "users.list": listPeople,
  "users.add": addPerson,
  "users.update": updatePerson,
  "users.link": linkPerson,
  "users.setupLink": issueSetupLink,

  "deliveries.list": listDeliveries,
  "deliveries.retry": retryDelivery,
  "deliveries.test": testAddress,
  "subscriptions.list": listSubscriptions,
  "subscriptions.add": subscribe,
  "subscriptions.remove": unsubscribe,
  "targets.list": listTargets,
  "targets.add": addTarget,
  "targets.update": updateTarget,
  "targets.remove": removeTarget,
} as const;
