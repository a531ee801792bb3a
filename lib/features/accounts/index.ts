import { disable, enable, invite, listUsers, reset, setRoles, unlock } from "./manage-users";
import { changePassword, connectProvider, keepAlive, me, session } from "./own-account";
import { rescue } from "./rescue";
import { removeProvider, saveProvider, saveSignIn } from "./sign-in-settings";
import { createToken, createTokenFor, listTokens, revokeToken } from "./tokens";

export { findSession, identifyToken } from "./identify";
export { describeLink, issueFirstAdministratorLink } from "./links";
export { passwordRule } from "./password-policy";
export { signInWithPassword } from "./password-sign-in";
export { providerFetch } from "./provider-fetch";
export { signInWithProvider } from "./provider-sign-in";
export { redeemLink } from "./redeem-link";
export { type Arrival, endSession } from "./sessions";

export const operations = {
  me,
  session,
  keepAlive,
  changePassword,
  connectProvider,
  listTokens,
  createToken,
  createTokenFor,
  revokeToken,
  listUsers,
  invite,
  setRoles,
  reset,
  disable,
  enable,
  unlock,
  rescue,
  saveSignIn,
  saveProvider,
  removeProvider,
};
