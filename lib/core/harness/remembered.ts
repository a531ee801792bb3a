/** The same function, computed once for each key. */
export function remembered<Key, Out>(compute: (key: Key) => Out): (key: Key) => Out {
  const results = new Map<Key, Out>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Out;
  };
}
