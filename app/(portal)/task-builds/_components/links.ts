export const BUILDS = "/task-builds";
export const BACK_TO_BUILDS = { href: BUILDS, label: "Tasks from a corpus" };

export const buildHref = (id: string) => `${BUILDS}/${id}`;
export const reserveHref = (corpusId: string) => `${BUILDS}/reserve/${corpusId}`;
