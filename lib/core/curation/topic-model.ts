import { seededRandom } from "@/lib/core/stats/random";
import { centresOf } from "./clusters";
import { fitsOf, partitionRows, topicOfRows } from "./partition";
import {
  addTo,
  countOf,
  eachProduct,
  emptyRows,
  LENGTH,
  type Multiply,
  normalise,
  type PackedRows,
  placeOfLargest,
  type Rows,
  release,
  rowOf,
  stack,
  unpack,
} from "./vectors";

/** Topics are found in this many records, and every other record joins one of them. */
export const SAMPLE_SIZE = 8192;
export const OUTLIER = -1;

const RECORDS_PER_TOPIC = 10;
/** BERTopic's blend: three parts of the record to one of its seed topic. */
const SEED_WEIGHT = 1 / 3;
/** A record is an outlier when it is less than this part as like its topic as the median record is. */
const OUTLIER_PART = 0.25;

export interface FitRequest {
  sample: PackedRows;
  /** The embedding of each set of seed keywords. */
  seedTopics: PackedRows;
  /** The outliers count as one, as in BERTopic. */
  maxTopics: number;
  seed: number;
}

interface Space {
  /** What all records have in common, which tells no topic from another. */
  mean: Float32Array;
  /** The seed topics, then the mean, which stands for none of them. */
  guides: Rows;
}

export interface TopicModel extends Space {
  centres: Rows;
  topicOfCentre: number[];
  topics: Rows;
  outlierBelow: number;
}

/** Changes the rows into those that topics are made of. */
async function place(rows: Rows, { mean, guides }: Space, multiply: Multiply): Promise<Rows> {
  const seeds = countOf(guides) - 1;
  if (seeds > 0) {
    await eachProduct(rows, guides, multiply, (products, row) => {
      const nearest = placeOfLargest(products);
      if (nearest < seeds) addTo(rowOf(rows, row), rowOf(guides, nearest), SEED_WEIGHT);
    });
    normalise(rows);
  }
  for (let row = 0; row < countOf(rows); row++) addTo(rowOf(rows, row), mean, -1);
  return normalise(rows);
}

function spaceOf(sample: Rows, seedTopics: PackedRows): Space {
  const mean = emptyRows(1, sample.width);
  for (let row = 0; row < countOf(sample); row++) addTo(mean.values, rowOf(sample, row), 1 / countOf(sample));
  return { mean: mean.values.slice(), guides: stack(unpack(seedTopics), normalise(mean)) };
}

export async function fitTopics(request: FitRequest, multiply: Multiply): Promise<TopicModel> {
  const sample = unpack(request.sample);
  const count = countOf(sample);
  const space = spaceOf(sample, request.seedTopics);
  await place(sample, space, multiply);

  const most = Math.max(1, Math.min(request.maxTopics - 1, Math.floor(count / RECORDS_PER_TOPIC)));
  const partition = await partitionRows(sample, most, seededRandom(request.seed), multiply);
  const { centreOfRow, topicOfCentre } = partition;
  const topics = centresOf(sample, topicOfRows(partition));
  const fits = Float64Array.from(fitsOf(sample, partition));
  // The mean of a lone topic is all that was taken away, so nothing can be unlike it.
  const outlierBelow = countOf(topics) === 1 ? -2 : OUTLIER_PART * (fits.sort()[count >> 1] as number);
  const centres = centresOf(sample, centreOfRow);
  release(sample.values);
  return { ...space, centres, topicOfCentre, topics, outlierBelow };
}

/** Each record's topic in the model, or OUTLIER. */
export async function assignTopics(
  model: TopicModel,
  records: PackedRows,
  multiply: Multiply,
): Promise<Int8Array> {
  const rows = await place(unpack(records), model, multiply);
  const centres = countOf(model.centres);
  const assigned = new Int8Array(countOf(rows));
  await eachProduct(rows, stack(model.centres, model.topics), multiply, (products, row) => {
    // A row joins the small group that, together with its topic, is most like it.
    for (let centre = 0; centre < centres; centre++)
      (products[centre] as number) += products[centres + (model.topicOfCentre[centre] as number)] as number;
    const topic = model.topicOfCentre[placeOfLargest(products, centres)] as number;
    const fit = (products[centres + topic] as number) / LENGTH ** 2;
    assigned[row] = fit < model.outlierBelow ? OUTLIER : topic;
  });
  release(rows.values);
  return assigned;
}

/**
 * Lists the model's topics that have records: the outliers, then by falling size. `topicOfRow` is a place
 * in that list, or -1 for a row that is negative in `kept`.
 */
export function numberTopics(assigned: Int8Array, kept: Int8Array) {
  const isKept = (row: number) => (kept[row] as number) >= 0;
  const sizes = new Map<number, number>();
  assigned.forEach((topic, row) => {
    if (isKept(row)) sizes.set(topic, (sizes.get(topic) ?? 0) + 1);
  });
  const rank = (topic: number) => (topic === OUTLIER ? assigned.length + 1 : (sizes.get(topic) as number));
  const order = [...sizes.keys()].sort((a, b) => rank(b) - rank(a));
  return { order, topicOfRow: assigned.map((topic, row) => (isKept(row) ? order.indexOf(topic) : -1)) };
}
