export const TRAINING = "/admin/training";

export const BACK_TO_TRAINING = { href: TRAINING, label: "Fine-tuning" };
