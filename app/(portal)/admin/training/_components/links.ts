export const TRAINING = "/admin/training";

export const BACK_TO_TRAINING = { href: TRAINING, label: "Fine-tuning" };

/** On a job's page, this downloads its bundle as soon as there is one. */
export const START_DOWNLOAD = "?download=bundle";
