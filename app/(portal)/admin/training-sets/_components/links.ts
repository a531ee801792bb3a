export const SETS = "/admin/training-sets";

export const BACK_TO_SETS = { href: SETS, label: "Training sets" };
