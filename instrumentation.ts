export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") {
    (await import("@/lib/platform/log")).logConsole();
    (await import("@/lib/web/client-address")).noteClientAddresses();
    (await import("@/lib/web/slow-uploads")).allowSlowUploads();
  }
}
