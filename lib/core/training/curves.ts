export interface Curve {
  step: number;
}
