import { studentT95, Z_95 } from "./intervals";
import type { Moments } from "./moments";

/** Values added up by cluster, such as the questions on one passage. */
export class ClusterSums {
  private readonly clusters = new Map<number, { sum: number; size: number }>();

  add(cluster: number, value: number): void {
    const totals = this.clusters.get(cluster) ?? { sum: 0, size: 0 };
    this.clusters.set(cluster, totals);
    totals.sum += value;
    totals.size++;
  }

  /**
   * The share of the values that count as independent, by the Korn–Graubard method: the plain variance
   * over the cluster-robust one, less for few clusters, and never above 1.
   */
  effectiveShare({ n, mean, stderr }: Moments): number {
    const count = this.clusters.size;
    if (count < 2 || count === n) return 1;
    // Equal values show nothing of how alike a cluster's are, so each cluster counts once.
    if (!stderr) return count / n;
    let squares = 0;
    for (const { sum, size } of this.clusters.values()) squares += (sum - size * mean) ** 2;
    const robust = (squares * count) / (count - 1) / n ** 2;
    const fewClusters = (Z_95 / studentT95(count - 1)) ** 2;
    return Math.min(1, (stderr ** 2 / robust) * fewClusters);
  }
}
