export { fingerprintOf, generateKey, readKey, scanHostKey } from "./keys";
export { LinkFailure } from "./link-failure";
export { type RemoteOptions, runRemote } from "./run-remote";
export { signIn, signOut } from "./shared-login";
export { hopOf, type SshTarget } from "./target";
export { connectThrough } from "./tunnel";
