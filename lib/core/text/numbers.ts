/** Such as "14,042". */
export const figure = (amount: number) => amount.toLocaleString("en-US");

/** Such as "1 row" or "14,042 rows". */
export const counted = (amount: number, noun: string) =>
  `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** Such as "62.5%" for 0.625. */
export const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
