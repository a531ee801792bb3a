import fc from "fast-check";
import { expect, test } from "vitest";
import { draw } from "./sampling";
import { StopFilter } from "./stop-filter";

test("text ends before its stop string however it is cut into tokens", () => {
  const letters = (minLength) => fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(letters(0)), letters(1), (pieces, stop) => {
      const filter = new StopFilter([stop]);
      const passed = pieces.map((piece, at) =>
        filter.stopped ? "" : filter.push(piece, at === pieces.length - 1),
      );
      expect(passed.join("")).toBe(pieces.join("").split(stop)[0]);
    }),
  );
});

test.each([
  [{}, [0.5, 0.3, 0.2]],
  [{ temperature: 0 }, [1, 0, 0]],
  [{ temperature: 0.5 }, [25 / 38, 9 / 38, 4 / 38]],
  [{ top_p: 0.7 }, [5 / 8, 3 / 8, 0]],
  [{ top_k: 1 }, [1, 0, 0]],
])("draws in the right proportions with %j", (settings, expected) => {
  const ranked = [0.5, 0.3, 0.2].map((share, id) => ({ id, logprob: Math.log(share) }));
  const sampling = { temperature: 1, top_k: 40, top_p: 1, seed: 1, ...settings };
  const shares = [0, 0, 0];
  for (let step = 0; step < 20_000; step++) shares[draw(ranked, sampling, step).id] += 1 / 20_000;
  expect(shares).toEqual(expected.map((share) => expect.closeTo(share, 1.6)));
});
