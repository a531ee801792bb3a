import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False on the server, and in the browser until the page's scripts have taken over. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
