export { showSelf, updateSelf } from "./account";
export { addPerson, linkPerson, listPeople, updatePerson } from "./manage";
export { issueSetupLink, redeemLink, signIn, signOut } from "./sign-in";
export { activeAdmins } from "./store";
export { createToken, listTokens, revokeToken } from "./tokens";
