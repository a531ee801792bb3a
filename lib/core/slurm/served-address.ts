/** Where a model listens on its cluster, and the time at which its job must end. */
export interface Tunnel {
  node: string;
  port: number;
  until: string;
}

/** No name under .invalid resolves, so such a URL leads through its tunnel or nowhere. */
const DOMAIN = ".cluster.invalid";

export const NOT_SERVED = "This model is not being served. Its trainer can serve it again, under Serving.";

export const servedUrl = (id: string) => `http://${id}${DOMAIN}`;
export const isServedHost = (host: string) => host.endsWith(DOMAIN);
export const isServing = (tunnel: Tunnel | null): tunnel is Tunnel =>
  tunnel !== null && Date.parse(tunnel.until) > Date.now();
