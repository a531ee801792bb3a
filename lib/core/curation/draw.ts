/**
 * Draws `wanted[group]` items of each group, all equally likely, and gives their places in order.
 * An item whose group is not listed is never drawn.
 */
export function drawFromGroups(
  groupOfItem: ArrayLike<number>,
  wanted: number[],
  random: () => number,
): number[] {
  const left = sizesOf(groupOfItem, wanted.length);
  const missing = [...wanted];
  const drawn: number[] = [];
  for (let place = 0; place < groupOfItem.length; place++) {
    const group = groupOfItem[place] as number;
    if (group < 0 || group >= wanted.length) continue;
    if (random() * (left[group] as number)-- >= (missing[group] as number)) continue;
    (missing[group] as number)--;
    drawn.push(place);
  }
  return drawn;
}

export function sizesOf(groupOfItem: ArrayLike<number>, groups: number): number[] {
  const sizes = new Array<number>(groups).fill(0);
  for (let place = 0; place < groupOfItem.length; place++) {
    const group = groupOfItem[place] as number;
    if (group >= 0 && group < groups) (sizes[group] as number)++;
  }
  return sizes;
}
