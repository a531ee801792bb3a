export { inheritSources } from "./inherit-sources";
