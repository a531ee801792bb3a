export const BACK_TO_CURATIONS = { href: "/curation", label: "Curation" };
