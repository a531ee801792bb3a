export { findSession, identifyToken } from "./identify";
export { issueFirstAdministratorLink } from "./links";
