export const diagnose = async () => (await import("./diagnose")).diagnose();
export const readMetrics = async () => (await import("./metrics")).readMetrics();
